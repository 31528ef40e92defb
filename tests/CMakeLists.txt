find_package(Catch2 2.13 REQUIRED)
add_compile_options(-O0)  # tests spend their time in the library

add_library(test_harness STATIC main.cpp harness.cpp)
target_include_directories(test_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_harness PUBLIC claret_internal Catch2::Catch2)
target_compile_definitions(test_harness PRIVATE
  CLARET_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLARET_PROGRAM="$<TARGET_FILE:claret_cli>")

# One test program for each folder that holds C++ tests.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    add_executable(test_${folder} ${sources})
    set_target_properties(test_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(test_${folder} PRIVATE test_harness)
    add_dependencies(test_${folder} claret_cli)
    add_test(NAME ${folder} COMMAND test_${folder})
  endif()
endforeach()

find_package(Python3 3.11 REQUIRED)
add_test(NAME docs COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs/run_examples.py ${PROJECT_BINARY_DIR})
