# Tests that only run the compiler.
set(check_syntax ${CMAKE_CXX_COMPILER} -fsyntax-only -I${PROJECT_SOURCE_DIR}/include)
file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR}/include CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/merklize/*.hpp
     ${PROJECT_SOURCE_DIR}/include/merklize/hash/*.hpp)
list(FILTER headers EXCLUDE REGEX "make_hash|contract")
if(MERKLIZE_HAS_GPU)
  set(cuda_folders ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_INCLUDE_DIRS}/cccl)
  list(TRANSFORM cuda_folders PREPEND -isystem)
  list(APPEND check_syntax ${cuda_folders})
else()
  list(FILTER headers EXCLUDE REGEX "gpu.hpp|gpu_memory")
endif()
if(MPI_CXX_FOUND)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi_folders)
  list(APPEND check_syntax -DOMPI_SKIP_MPICXX ${mpi_folders})
else()
  list(FILTER headers EXCLUDE REGEX "mpi.hpp")
endif()

list(TRANSFORM headers PREPEND -include)
add_test(NAME headers.cpp17 COMMAND ${check_syntax} -std=c++17 -Wall -Wextra -Wpedantic -Werror ${headers}
                                    ${CMAKE_CURRENT_SOURCE_DIR}/must_not_compile.cpp -Wno-unused-const-variable)
add_test(NAME headers.cpp20 COMMAND ${check_syntax} -std=c++20 ${CMAKE_CURRENT_SOURCE_DIR}/must_not_compile.cpp)
add_test(NAME recipes.cpp17 COMMAND ${check_syntax} -std=c++17 -Wall -Wextra -Wpedantic -Werror
                                    -I${PROJECT_SOURCE_DIR}/examples ${CMAKE_CURRENT_SOURCE_DIR}/recipes_cpp17.cpp)

# must_not_compile(MESSAGE STANDARD MACRO...)
function(must_not_compile message standard)
  foreach(macro IN LISTS ARGN)
    string(TOLOWER ${macro} name)
    add_test(NAME refused.${name}
             COMMAND ${check_syntax} -std=c++${standard} -D${macro} ${CMAKE_CURRENT_SOURCE_DIR}/must_not_compile.cpp)
    set_tests_properties(refused.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${message}")
  endforeach()
endfunction()

must_not_compile("words must be the hash" 17 WRONG_WORDS)
must_not_compile("would dangle" 17 TEMPORARY_VECTOR TEMPORARY_ARRAY TEMPORARY_CHUNKS TEMPORARY_OFFSETS TEMPORARY_TABLE
                 TEMPORARY_POSITIONS)
must_not_compile("hold pointers or padding" 17 STRINGS STRING_VIEWS POINTERS PADDING)
must_not_compile("(no matching function|too few arguments)" 17 UNNAMED_ORDER)
must_not_compile("no member named [^ ]*make_engine" 17 ENGINE)
must_not_compile("needs `cost`" 20 HASH_WITH_NO_COST)
must_not_compile("needs `static constexpr bool binds_length`" 20 HASH_WITH_NO_BINDS_LENGTH)
must_not_compile("must derive from OrdinaryHash itself" 20 HASH_THAT_HIDES_A_STEP)
must_not_compile("needs `node" 20 HASH_WITH_NO_NODE)
if(MERKLIZE_HAS_GPU)
  must_not_compile("has no element type" 17 UNTYPED_BUFFER)
endif()
