add_executable(command-types command_types.cpp ../ipc/commands/table.cpp)
set_target_properties(command-types PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)

set(types ${PROJECT_BINARY_DIR}/generated/commands.ts)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
add_custom_command(OUTPUT ${types} COMMAND command-types > ${types} DEPENDS command-types)
add_custom_target(typescript-types ALL DEPENDS ${types})
