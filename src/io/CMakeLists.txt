find_package(Boost 1.74 REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
# libcsv is under the LGPL, so a program that is distributed links it dynamically.
option(MERKLIZE_STATIC_CSV "Link libcsv statically, to run the commands on a machine that lacks it" OFF)
if(MERKLIZE_STATIC_CSV)
  find_library(CSV_STATIC_LIBRARY libcsv.a REQUIRED)
  set(csv_library ${CSV_STATIC_LIBRARY})
else()
  find_library(CSV_SHARED_LIBRARY libcsv.so REQUIRED)
  set(csv_library ${CSV_SHARED_LIBRARY})
endif()

merklize_add_library(io
  abi.cpp abi_integer.cpp abi_type.cpp csv.cpp csv_delimiter.cpp csv_doubts.cpp csv_header.cpp csv_parser.cpp
  file_kind.cpp first_places.cpp input.cpp json_dump.cpp json_input.cpp json_list.cpp json_row.cpp lines.cpp mapping.cpp
  output.cpp path_file.cpp proof_list.cpp root_list.cpp text.cpp whole_file.cpp)
target_include_directories(merklize_io SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(merklize_io PUBLIC merklize::json PRIVATE Boost::headers ${csv_library})
