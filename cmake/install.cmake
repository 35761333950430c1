# `cmake --install`: the library, its headers, and the files that find_package(netling) reads.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/netling)
install(
  TARGETS netling_core
  EXPORT netling-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/netling
)
install(
  DIRECTORY core/
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/netling
  FILES_MATCHING
  PATTERN "*.h"
)
install(EXPORT netling-targets NAMESPACE netling:: DESTINATION ${package_dir})
write_basic_package_version_file(netling-config-version.cmake COMPATIBILITY SameMinorVersion)
install(
  FILES
    cmake/netling-config.cmake
    cmake/utf8proc.cmake
    ${PROJECT_BINARY_DIR}/netling-config-version.cmake
  DESTINATION ${package_dir}
)
