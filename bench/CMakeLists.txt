merklize_add_program(merklize-bench
  case.cpp cases.cpp cpu_site.cpp input.cpp main.cpp measure.cpp on_cpu.cpp random_cases.cpp through_c.cpp
  twin_digests.cpp twin_proofs.cpp twin_sites.cpp twin_streams.cpp twins.cpp work.cpp)
target_link_libraries(merklize-bench PRIVATE merklize::c merklize::cpu merklize::own_hashes nlohmann_json::nlohmann_json)
merklize_use_gpu(merklize-bench)
if(MERKLIZE_HAS_GPU)
  target_sources(merklize-bench PRIVATE gpu_calls.cpp gpu_site.cpp kernels.cu on_gpu.cpp)
endif()
