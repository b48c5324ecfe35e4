bsk_sources(sources)
add_library(workers STATIC ${sources})
target_link_libraries(workers PUBLIC ipc)

add_executable(bsk-worker main.cpp)
target_link_libraries(bsk-worker PRIVATE workers gflags)
