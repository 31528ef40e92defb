add_library(claret STATIC)
add_library(claret::claret ALIAS claret)
target_compile_features(claret PUBLIC cxx_std_23)
target_include_directories(claret PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(claret SYSTEM PRIVATE ${NANOFLANN_FOLDER})
target_link_libraries(claret
  PUBLIC Boost::headers
  PRIVATE Eigen3::Eigen fmt::fmt hwy::hwy nlohmann_json::nlohmann_json pugixml::pugixml TBB::tbb ZLIB::ZLIB
          ${LBFGS_LIBRARY}
          ${CSV_LIBRARY})

# Each folder is a module. It is compiled as one unit, because most of the time goes into library headers.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM folders cli CMakeLists.txt)
set_target_properties(claret PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(claret PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# Eigen is slow to compile, and Highway includes its file once for each instruction set.
set_source_files_properties(learn/ridge.cpp simd/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# What the program, the tests and the tools need to reach behind the public headers.
add_library(claret_internal INTERFACE)
target_include_directories(claret_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(claret_internal INTERFACE claret Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(claret_cli ${cli_sources})
# One unit, because CLI11 takes longer to compile than all the commands together.
set_target_properties(claret_cli PROPERTIES OUTPUT_NAME claret UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(claret_cli PRIVATE CLARET_VERSION="${PROJECT_VERSION}")
target_compile_options(claret_cli PRIVATE -O1)  # CLI11 is slow to optimise, and the work is in the library
target_link_libraries(claret_cli PRIVATE claret_internal CLI11::CLI11)
target_link_options(claret_cli PRIVATE ${own_runtime})
