# Compiles policy/rules/*.yaml into the tables of policy/built_in.hpp.
add_executable(compile-rules policy/compiler/main.cpp policy/rule_file.cpp policy/yaml_reader.cpp
               policy/pattern.cpp policy/verdict.cpp)
target_compile_options(compile-rules PRIVATE -O0)
target_link_libraries(compile-rules PRIVATE text os yaml-cpp)

file(GLOB packs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/policy/rules/*.yaml)
set(tables ${PROJECT_BINARY_DIR}/built_in.cpp)
add_custom_command(OUTPUT ${tables} COMMAND compile-rules ${tables} ${packs}
                   DEPENDS compile-rules ${packs} VERBATIM)
target_sources(policy PRIVATE ${tables})
set_source_files_properties(${tables} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
