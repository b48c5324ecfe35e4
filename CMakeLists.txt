cmake_minimum_required(VERSION 3.22)
project(bsk VERSION 1.0.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(-Wall -Wextra -Wshadow -Werror)

add_executable(command-types scripts/command_types.cpp ipc/commands/table.cpp)
set_target_properties(command-types PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
add_custom_command(
  OUTPUT generated/commands.ts
  COMMAND ${CMAKE_COMMAND} -E make_directory generated
  COMMAND command-types > generated/commands.ts
  DEPENDS command-types)
add_custom_target(typescript-types ALL DEPENDS generated/commands.ts)
