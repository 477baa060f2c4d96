# Sets MERKLIZE_HAS_GPU, and enables CUDA if there is a compiler for it.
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

# The cards of this machine. With none, sm_80, whose PTX the driver compiles for every later card.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards ERROR_QUIET
                  RESULT_VARIABLE failed)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
  string(REPLACE "." "" cards "${cards}")
  list(REMOVE_DUPLICATES cards)
  if(failed OR NOT cards)
    set(cards 80)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${cards} CACHE STRING "CUDA architectures")
endif()

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
find_package(CCCL CONFIG REQUIRED COMPONENTS libcudacxx HINTS ${CUDAToolkit_LIBRARY_DIR}/cmake)
set(MERKLIZE_HAS_GPU ON)
