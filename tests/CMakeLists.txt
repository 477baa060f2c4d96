find_package(GTest REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

merklize_add_program(merklize-tests
  hash_test.cpp pitfall_test.cpp stream_test.cpp tree_test.cpp verify_test.cpp
  support/allocations.cpp support/backend.cpp support/oracle.cpp support/sample.cpp)
target_include_directories(merklize-tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(merklize-tests PRIVATE merklize::cpu GTest::gtest_main OpenSSL::Crypto)
# Optimising the tests' own code takes longer than it saves.
target_compile_options(merklize-tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)
if(MERKLIZE_HAS_GPU)
  target_sources(merklize-tests PRIVATE gpu_test.cpp support/gpu_backend.cpp)
  target_include_directories(merklize-tests PRIVATE ${PROJECT_SOURCE_DIR}/cuda)
  target_compile_definitions(merklize-tests PRIVATE MERKLIZE_HAS_GPU)
  target_link_libraries(merklize-tests PRIVATE merklize::gpu)
endif()

include(GoogleTest)
gtest_discover_tests(merklize-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
