merklize_add_library(gpu
  kernels/any_tiles.cu kernels/simple_tiles.cu kernels/partitioned_tiles.cu kernels/rows.cu kernels/digest_tiles.cu
  kernels/summit.cu kernels/serial.cu kernels/gather.cu
  build.cpp engine.cpp open.cpp runtime.cpp tiles.cpp tree.cpp tuning.cpp)
target_include_directories(merklize_gpu PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# CCCL's target cannot be exported, so merklizeConfig.cmake links it again.
target_link_libraries(merklize_gpu PUBLIC merklize::cpu CUDA::cudart_static $<BUILD_INTERFACE:CCCL::libcudacxx>)
