find_package(Boost 1.74 REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY NAMES libcsv.a csv REQUIRED)

merklize_add_library(io
  abi.cpp csv.cpp csv_delimiter.cpp csv_parser.cpp input.cpp json.cpp lines.cpp mapping.cpp output.cpp proof_file.cpp
  text.cpp)
target_include_directories(merklize_io SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(merklize_io PUBLIC merklize::verify PRIVATE Boost::headers nlohmann_json::nlohmann_json ${CSV_LIBRARY})
