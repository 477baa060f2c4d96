# Poseidon2 is headers alone, so these link to none of the libraries.
function(merklize_add_poseidon2_tests name)
  merklize_add_program(merklize-${name}-tests ${ARGN})
  target_include_directories(merklize-${name}-tests PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(merklize-${name}-tests PRIVATE GTest::gtest_main)
  target_compile_features(merklize-${name}-tests PRIVATE cxx_std_20)
  target_compile_options(merklize-${name}-tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
  gtest_discover_tests(merklize-${name}-tests DISCOVERY_MODE PRE_TEST TEST_PREFIX ${name}.)
endfunction()

merklize_add_poseidon2_tests(poseidon2 lanes_test.cpp scalar_test.cpp)
target_link_libraries(merklize-poseidon2-tests PRIVATE nlohmann_json::nlohmann_json)

if(MERKLIZE_HAS_GPU)
  merklize_add_poseidon2_tests(poseidon2-gpu device_test.cu)
  merklize_add_poseidon2_tests(poseidon2-fast-math device_test.cu)
  target_compile_options(merklize-poseidon2-fast-math-tests PRIVATE --use_fast_math)
endif()
