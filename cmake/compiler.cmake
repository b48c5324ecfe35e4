option(BSK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

add_compile_options(-Wall -Wextra -Wshadow -Werror -ffunction-sections -fdata-sections)
add_compile_definitions(_GLIBCXX_ASSERTIONS)

if(BSK_SANITIZE)
  # The vptr check opens a pipe, which a worker's sandbox forbids.
  add_compile_options(-O0 -g1 -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(BSK_SANITIZE)
elseif(NOT CMAKE_BUILD_TYPE)
  # g++ 12 sees overlaps in std::string that are not there.
  add_compile_options(-O2 -D_FORTIFY_SOURCE=2 $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_compile_options(-fstack-protector-strong -fPIE)
  add_link_options(-pie LINKER:-z,relro,-z,now,--gc-sections,--as-needed)
endif()
