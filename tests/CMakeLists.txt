find_package(Catch2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${sources})
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(unit-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
target_compile_options(unit-tests PRIVATE -O0)
target_compile_definitions(unit-tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit-tests PRIVATE replay browser Catch2::Catch2)
add_test(NAME unit COMMAND unit-tests)

add_executable(list-commands list_commands.cpp)
target_compile_options(list-commands PRIVATE -O0)
target_link_libraries(list-commands PRIVATE shell text)

add_executable(redact-lines redact_lines.cpp)
target_link_libraries(redact-lines PRIVATE text)
