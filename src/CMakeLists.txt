merklize_add_library(verify
  proof/batch_proof.cpp proof/frontier.cpp proof/provers.cpp proof/shard.cpp proof/verifier.cpp proof/verify.cpp
  rules/digests.cpp rules/hashes.cpp rules/host_tables.cpp rules/leaves.cpp rules/scheme.cpp rules/shape.cpp
  support/bytes.cpp)
target_include_directories(merklize_verify PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# No compile feature is asked of consumers: the headers need C++17, which is the default of every compiler that builds
# the library, and a feature would also raise or break their CUDA standard.

find_package(Threads REQUIRED)
file(GLOB lane_families CONFIGURE_DEPENDS cpu/hashes/*.cpp)
merklize_add_library(cpu ${lane_families}
  cpu/agreement.cpp cpu/build.cpp cpu/engine.cpp cpu/lane_hasher.cpp cpu/lane_tables.cpp cpu/open.cpp cpu/sorting.cpp
  cpu/tile.cpp cpu/tree.cpp
  plan/batches.cpp plan/blueprint.cpp plan/checks.cpp plan/feed.cpp plan/host_rows.cpp plan/make_proof.cpp
  plan/matrix.cpp plan/plan.cpp plan/segment.cpp
  stream/build_shard.cpp stream/device.cpp stream/hash_message.cpp stream/input.cpp stream/pieces.cpp stream/stream.cpp
  support/cores.cpp support/parallel.cpp)
target_link_libraries(merklize_cpu PUBLIC merklize::verify PRIVATE Threads::Threads)
# Each of these compiles hashes, and is long enough to be a job of its own.
set_source_files_properties(${lane_families} rules/host_tables.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
