# Installation, find_package(merklize) and the Debian package.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/merklize)
# A file for each library, so that a consumer needs only what its components need.
foreach(component IN ITEMS verify cpu gpu c json mpi)
  if(TARGET merklize_${component})
    install(TARGETS merklize_${component} EXPORT ${component})
    install(EXPORT ${component} NAMESPACE merklize:: DESTINATION ${package_dir})
  endif()
endforeach()
install(DIRECTORY include/merklize TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(MERKLIZE_PROGRAMS)
  install(TARGETS merklize)
endif()
if(TARGET merklize-mpi)
  install(TARGETS merklize-mpi COMPONENT mpi)
endif()

write_basic_package_version_file(merklizeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/merklizeConfig.cmake ${PROJECT_BINARY_DIR}/merklizeConfigVersion.cmake DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The merklize maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The package leaves out merklize-mpi, which would make it depend on an MPI.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL Unspecified)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
include(CPack)
