add_library(merklize_c SHARED building.cpp convert.cpp digests.cpp opening.cpp plans.cpp status.cpp streams.cpp
                              verifying.cpp)
add_library(merklize::c ALIAS merklize_c)
merklize_configure(merklize_c)
set_target_properties(merklize_c PROPERTIES OUTPUT_NAME merklize EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0
                                            LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(merklize_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(merklize_c PRIVATE MERKLIZE_VERSION="${PROJECT_VERSION}")
target_link_libraries(merklize_c PRIVATE merklize::cpu)
# Only the C names leave it, so that its CUDA runtime and its C++ never meet the caller's.
target_link_options(merklize_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
merklize_use_gpu(merklize_c)
