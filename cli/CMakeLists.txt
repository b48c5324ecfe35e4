# What only bsk-helper needs stays out of `bsk`, whose start-up is part of every command.
bsk_sources(sources)
set(helper_sources ${sources})
list(FILTER sources EXCLUDE REGEX "^helper/|^light_json")
list(FILTER helper_sources INCLUDE REGEX "^helper/")

add_library(cli STATIC ${sources})
target_link_libraries(cli PUBLIC ipc)

add_executable(bsk main.cpp light_json.cpp)
target_link_libraries(bsk PRIVATE cli)
bsk_start_quickly(bsk)

add_library(helper STATIC ${helper_sources})
target_link_libraries(helper PUBLIC cli PRIVATE curl png)

add_executable(bsk-helper helper/main.cpp)
target_link_libraries(bsk-helper PRIVATE helper)
