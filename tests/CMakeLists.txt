find_package(GTest REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

merklize_add_program(merklize-tests
  batches_test.cpp c_api_digests_test.cpp c_api_lengths_test.cpp c_api_stream_test.cpp c_api_test.cpp cpu_test.cpp
  field_test.cpp hash_test.cpp misuse_test.cpp own_hash_test.cpp pitfall_test.cpp recipes_test.cpp schedule_test.cpp
  stream_test.cpp tree_test.cpp verify_test.cpp
  support/allocations.cpp support/backend.cpp support/emulator.cpp support/emulator_ahead.cpp
  support/emulator_folded.cpp support/folded_sample.cpp support/oracle.cpp support/sample.cpp)
target_include_directories(merklize-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(merklize-tests PRIVATE merklize::c merklize::cpu merklize::own_hashes merklize_schedule
                                             GTest::gtest_main OpenSSL::Crypto nlohmann_json::nlohmann_json)
# Optimising the tests' own code takes longer than it saves.
target_compile_options(merklize-tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
set_target_properties(merklize-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
merklize_use_gpu(merklize-tests)
if(MERKLIZE_HAS_GPU)
  target_sources(merklize-tests PRIVATE gpu_context_test.cpp gpu_memory_test.cpp gpu_test.cpp own_kernel.cu
                                        support/busy_stream.cu support/cuda_spy.cpp support/gpu_backend.cpp)
  foreach(call IN ITEMS MallocHost Malloc MallocAsync MallocFromPoolAsync FreeHost Free FreeAsync DeviceGetAttribute
                        FuncGetAttributes LaunchKernelExC)
    target_link_options(merklize-tests PRIVATE LINKER:--wrap=cuda${call})
  endforeach()
  add_library(merklize-manual OBJECT manual.cpp)
  merklize_configure(merklize-manual)
  merklize_use_gpu(merklize-manual)
endif()

include(Compiler.cmake)

include(GoogleTest)
gtest_discover_tests(merklize-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
add_subdirectory(poseidon2)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
foreach(suite IN ITEMS descriptors doubts dump files hostile json_lists keys lists manual messages mpi paths proofs
                       rules saved_lists tables usage vectors)
  add_test(NAME cli.${suite} COMMAND Python3::Interpreter -B -m unittest -v test_${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli.${suite} PROPERTIES
                       ENVIRONMENT "MERKLIZE=$<TARGET_FILE:merklize>;MERKLIZE_SANITIZE=${MERKLIZE_SANITIZE}")
endforeach()

add_test(NAME includes COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/check_includes.py)

add_test(NAME example.c COMMAND example-c)
add_test(NAME example.own_hash COMMAND example-own-hash)
add_test(NAME example.own_poseidon2 COMMAND example-own-poseidon2)
if(MERKLIZE_HAS_GPU)
  foreach(example IN ITEMS commit fri grind)
    add_test(NAME example.${example}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/needs_gpu $<TARGET_FILE:merklize> $<TARGET_FILE:example-${example}>)
    set_tests_properties(example.${example} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()
