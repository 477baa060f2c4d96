# The schedule needs no CUDA, so it is built and tested everywhere.
add_library(merklize_schedule OBJECT
  schedule/ahead.cpp schedule/ahead_rows.cpp schedule/folded.cpp schedule/passes.cpp schedule/rows.cpp
  schedule/scheduler.cpp schedule/side_by_side.cpp schedule/turns.cpp)
merklize_configure(merklize_schedule)
set_target_properties(merklize_schedule PROPERTIES POSITION_INDEPENDENT_CODE ON EXCLUDE_FROM_ALL ON)
target_include_directories(merklize_schedule PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${PROJECT_SOURCE_DIR}/include)
if(NOT MERKLIZE_HAS_GPU)
  return()
endif()

file(GLOB kernel_families CONFIGURE_DEPENDS hashes/*.cu)
merklize_add_library(gpu ${kernel_families} $<TARGET_OBJECTS:merklize_schedule>
  build.cpp engine.cpp gather.cu open.cpp tree.cpp
  runtime/allocators.cpp runtime/buffer.cpp runtime/cards.cpp runtime/context.cpp runtime/errors.cpp
  runtime/kernel_tables.cpp runtime/launcher.cpp runtime/pointers.cpp runtime/window.cpp)
set_source_files_properties(${kernel_families} gather.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(merklize_gpu PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# CCCL's target cannot be exported, so merklizeConfig.cmake links it again.
target_link_libraries(merklize_gpu PUBLIC merklize::cpu CUDA::cudart_static $<BUILD_INTERFACE:CCCL::libcudacxx>)
