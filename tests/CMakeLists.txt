find_package(Catch2 2.13 REQUIRED)
add_compile_options(-O0)  # tests spend their time in the library

add_library(test_harness STATIC main.cpp harness.cpp)
target_include_directories(test_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_harness PUBLIC claret_internal Catch2::Catch2)
set_property(SOURCE harness.cpp PROPERTY COMPILE_DEFINITIONS
  CLARET_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CLARET_PROGRAM="$<TARGET_FILE:claret_cli>")

if(CLARET_SANITIZE)
  set(selection ~[heavy])  # seconds become minutes there
endif()

# One test program for each folder that holds C++ tests.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    add_executable(test_${folder} ${sources})
    set_target_properties(test_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(test_${folder} PRIVATE test_harness)
    add_dependencies(test_${folder} claret_cli)
    add_test(NAME ${folder} COMMAND test_${folder} ${selection})
  endif()
endforeach()

find_package(Python3 3.11 REQUIRED)
add_test(NAME docs COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs/run_examples.py ${PROJECT_BINARY_DIR})
add_test(NAME layers COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/docs/check_layers.py)
add_test(NAME safety COMMAND Python3::Interpreter -B -m unittest discover ${CMAKE_CURRENT_SOURCE_DIR}/safety)
set_tests_properties(safety PROPERTIES ENVIRONMENT CLARET=${PROJECT_BINARY_DIR}/claret)

# What tools/fuzz runs. The tests give the same readers its seeds and past findings.
add_library(fuzz_readers STATIC fuzz/readers.cpp)
target_link_libraries(fuzz_readers PUBLIC claret_internal)
target_link_libraries(test_fuzz PRIVATE fuzz_readers)
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE fuzz_readers)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
