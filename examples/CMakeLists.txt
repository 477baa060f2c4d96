merklize_add_program(example-c commit.c)
target_link_libraries(example-c PRIVATE merklize::c)

# The tests and the benchmark use these hashes too.
merklize_add_library(own_hashes own_hash/on_cpu.cpp)
target_include_directories(merklize_own_hashes INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(merklize_own_hashes PUBLIC merklize::cpu)
merklize_add_program(example-own-hash own_hash/main.cpp)
target_link_libraries(example-own-hash PRIVATE merklize::own_hashes)

merklize_add_program(example-own-poseidon2 own_poseidon2/on_cpu.cpp)
target_link_libraries(example-own-poseidon2 PRIVATE merklize::cpu)
if(NOT MERKLIZE_HAS_GPU)
  return()
endif()

target_sources(merklize_own_hashes PRIVATE own_hash/on_gpu.cu)
target_link_libraries(merklize_own_hashes PUBLIC merklize::gpu)
target_compile_definitions(example-own-hash PRIVATE WITH_GPU)

# Its kernels take as long to compile as a built-in hash's, so it is built only on request.
merklize_add_program(example-own-poseidon2-gpu EXCLUDE_FROM_ALL own_poseidon2/on_gpu.cu)
target_link_libraries(example-own-poseidon2-gpu PRIVATE merklize::gpu)

merklize_add_program(example-commit commit.cu)
merklize_add_program(example-fri fri/main.cu)
target_link_libraries(example-commit PRIVATE merklize::gpu)
target_link_libraries(example-fri PRIVATE merklize::gpu)

# With none of the project's flags or libraries, which shows that the hash headers need none.
add_executable(example-grind grind.cu)
target_include_directories(example-grind PRIVATE ${PROJECT_SOURCE_DIR}/include)
