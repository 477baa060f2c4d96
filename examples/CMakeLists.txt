merklize_add_program(example-c commit.c)
target_link_libraries(example-c PRIVATE merklize::c)
if(NOT MERKLIZE_HAS_GPU)
  return()
endif()

merklize_add_program(example-commit commit.cu)
merklize_add_program(example-fri fri/main.cu)
target_link_libraries(example-commit PRIVATE merklize::gpu)
target_link_libraries(example-fri PRIVATE merklize::gpu)

# With none of the project's flags or libraries, which shows that the hash headers need none.
add_executable(example-grind grind.cu)
target_include_directories(example-grind PRIVATE ${PROJECT_SOURCE_DIR}/include)
