cmake_minimum_required(VERSION 4.4)
project(claret VERSION 0.1.0 DESCRIPTION "Attributed-graph pattern matcher" LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(CLARET_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(CLARET_PYTHON "Build the Python extension module" OFF)
option(CLARET_SANITIZE "Build the library with the address and undefined-behaviour sanitizers" OFF)
set(CLARET_PREBUILT "" CACHE PATH "A build folder whose library and command go into the wheel as they are")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Claret needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and scanning rules out unity builds and ccache
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Fused multiply-adds would make results depend on the processor.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno -fno-semantic-interposition)

# The command and the Python module carry their C++ runtime, since a system's own may be older than the compiler.
if(NOT CLARET_SANITIZE)  # the address sanitizer must supply new and delete itself
  set(own_runtime -static-libstdc++ LINKER:--exclude-libs,ALL)
endif()

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_path(NANOFLANN_FOLDER nanoflann.hpp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(LBFGS_LIBRARY lbfgs REQUIRED)

if(CLARET_PREBUILT)
  include(${CLARET_PREBUILT}/claret-built.cmake)
else()
  add_subdirectory(src)
  include(cmake/packages.cmake)
endif()

# The library alone, so that ccache has the tests and the program from an ordinary build.
if(CLARET_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  # Checks on every pointer are slow to compile and those of returned frames slow to run, so tools/fuzz has them.
  target_compile_options(claret PRIVATE -Og -UNDEBUG -D_GLIBCXX_ASSERTIONS ${sanitizers}
    -fno-sanitize=null,vptr,alignment,pointer-overflow --param=asan-instrumentation-with-call-threshold=0
    --param=asan-use-after-return=0)
  target_link_options(claret PUBLIC ${sanitizers})
endif()

if(CLARET_PYTHON)
  add_subdirectory(python)
endif()

if(CLARET_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools)
endif()
