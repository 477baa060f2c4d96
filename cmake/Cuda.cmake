# Sets MERKLIZE_HAS_GPU, and enables CUDA if there is a compiler that can build the kernels.
set(MERKLIZE_HAS_GPU OFF)
if(NOT MERKLIZE_GPU)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "merklize: no CUDA compiler, so merklize::gpu is left out")
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE banner ERROR_QUIET)
if(banner MATCHES "release ([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_LESS 12.6)
  message(WARNING "merklize::gpu is left out: it needs CUDA 12.6 or later, but ${CMAKE_CUDA_COMPILER} is "
                  "${CMAKE_MATCH_1}. Set CMAKE_CUDA_COMPILER to a later nvcc, or MERKLIZE_GPU to OFF.")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake)
merklize_choose_architectures(architectures)
if(architectures STREQUAL "")
  return()
endif()
# The cache gives the choice to a parent project that has made none. The plain variable is for our targets alone.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures")
endif()
set(CMAKE_CUDA_ARCHITECTURES ${architectures})

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
find_package(CCCL CONFIG REQUIRED COMPONENTS libcudacxx HINTS ${CUDAToolkit_LIBRARY_DIR}/cmake)
set(MERKLIZE_HAS_GPU ON)
