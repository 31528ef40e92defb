# Each C++ file under benchmarks/ is a program.
file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
foreach(source IN LISTS benchmarks)
  cmake_path(GET source STEM name)
  add_executable(benchmark_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(benchmark_${name} PRIVATE claret_internal)
endforeach()
