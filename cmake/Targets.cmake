# What all of the project's targets share.

function(merklize_use_cuda20 target)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25.2)
    set_target_properties(${target} PROPERTIES CUDA_STANDARD 20)
  else()
    # CMake 3.25.1 knows no C++20 for CUDA.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  endif()
endfunction()

# The standard, warnings and sanitizers, which reach no consumer.
function(merklize_configure target)
  # GCC notes that a vector's ABI depends on the instruction set, but vectors pass only between inlined functions.
  set(host_flags -Wall -Wextra -Wshadow -Wno-psabi $<$<BOOL:${MERKLIZE_WERROR}>:-Werror>)
  # The hashes unroll themselves, so -O3 only doubles the time to compile.
  list(APPEND host_flags $<$<CONFIG:Release>:-O2>)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${host_flags}>")
  merklize_use_cuda20(${target})
  set(cuda_flags -Xcompiler=-Wall,-Wextra $<$<BOOL:${MERKLIZE_WERROR}>:-Werror=all-warnings>)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13)
    # The host compiler is shown a __device__ function's deduced type as void, and would warn of its [[nodiscard]].
    list(APPEND cuda_flags -Xcompiler=-Wno-attributes)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  if(MERKLIZE_SANITIZE)
    set(sanitize -fsanitize=${MERKLIZE_SANITIZE} -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${sanitize}>")
    target_link_options(${target} PRIVATE ${sanitize})
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# The static library merklize::<name>, which a shared one may link.
function(merklize_add_library name)
  add_library(merklize_${name} STATIC ${ARGN})
  add_library(merklize::${name} ALIAS merklize_${name})
  merklize_configure(merklize_${name})
  set_target_properties(merklize_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(merklize_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
endfunction()

function(merklize_add_program name)
  add_executable(${name} ${ARGN})
  merklize_configure(${name})
endfunction()

# For code that uses the GPU builder where there is one.
function(merklize_use_gpu target)
  if(MERKLIZE_HAS_GPU)
    target_compile_definitions(${target} PRIVATE MERKLIZE_HAS_GPU)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cuda)
    target_link_libraries(${target} PRIVATE merklize::gpu)
  endif()
endfunction()
