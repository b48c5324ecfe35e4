# Platforms differ by file: a folder named for a platform is built only there.
if(WIN32)
  set(BSK_PLATFORMS windows)
elseif(APPLE)
  set(BSK_PLATFORMS posix macos)
else()
  set(BSK_PLATFORMS posix linux)
endif()
set(BSK_ALL_PLATFORMS posix linux macos windows)

# Sets `variable` to this folder's sources for the platform being built, less each program's main.cpp.
function(bsk_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  set(others ${BSK_ALL_PLATFORMS})
  list(REMOVE_ITEM others ${BSK_PLATFORMS})
  list(JOIN others "|" others)
  list(FILTER sources EXCLUDE REGEX "(^|/)((${others})/|main\\.cpp$)")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
