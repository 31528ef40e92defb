# The library is static, so its users link what it links.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74)
foreach(claret_dependency Eigen3 fmt hwy nlohmann_json pugixml TBB ZLIB)
  find_dependency(${claret_dependency})
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/claret-targets.cmake)
