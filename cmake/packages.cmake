# What `cmake --install` and CPack deliver. The wheel's rules are in python/CMakeLists.txt.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS claret_cli COMPONENT command)
install(DIRECTORY docs patterns TYPE DOC COMPONENT command)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/claret)
install(TARGETS claret EXPORT claret-targets COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/claret TYPE INCLUDE COMPONENT library)
install(EXPORT claret-targets NAMESPACE claret:: DESTINATION ${config_folder} COMPONENT library)
write_basic_package_version_file(claret-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/claret-config.cmake ${PROJECT_BINARY_DIR}/claret-config-version.cmake
        DESTINATION ${config_folder} COMPONENT library)

# For CLARET_PREBUILT.
export(TARGETS claret claret_internal claret_cli FILE claret-built.cmake)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Claret project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_COMPONENTS_ALL command library)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME claret)
  set(CPACK_DEBIAN_COMMAND_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_COMMAND_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_COMMAND_DESCRIPTION "The claret command, its manual and example patterns.")
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libclaret-dev)
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The C++ library, its headers and its CMake package.")
  set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
      "libboost-dev, libcsv-dev, libeigen3-dev, libfmt-dev, libhwy-dev, liblbfgs-dev, libpugixml-dev, libtbb-dev, \
nlohmann-json3-dev, zlib1g-dev")
  include(CPack)
endif()
