merklize_add_library(mpi collective.cpp wire.cpp)
target_link_libraries(merklize_mpi PUBLIC merklize::cpu MPI::MPI_CXX)
