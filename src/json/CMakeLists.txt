merklize_add_library(json
  proof.cpp record.cpp rules.cpp ../support/json_events.cpp ../support/json_filter.cpp ../support/spelling.cpp)
# The JSON library is only headers, so a consumer of the installed package does not need it.
target_link_libraries(merklize_json PUBLIC merklize::verify PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
