# Compiles the YAML packs into tables and enums: effects/packs for `effects`, policy/rules for `policy`.
add_executable(compile-packs compiler/main.cpp compiler/tables.cpp)
target_compile_options(compile-packs PRIVATE -O0)
target_link_libraries(compile-packs PRIVATE yaml os)

set(generated ${PROJECT_BINARY_DIR}/generated)
function(compile_packs target kind folder stem)
  file(GLOB packs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.yaml)
  set(stem ${generated}/${target}/${stem})
  file(MAKE_DIRECTORY ${generated}/${target})
  add_custom_command(OUTPUT ${stem}.cpp BYPRODUCTS ${stem}.hpp
                     COMMAND compile-packs ${generated} ${kind} ${packs}
                     DEPENDS compile-packs ${packs} VERBATIM)
  target_sources(${target} PRIVATE ${stem}.cpp)
  target_include_directories(${target} PUBLIC ${generated})
  set_source_files_properties(${stem}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

compile_packs(effects programs effects/packs vocabulary)
compile_packs(policy rules policy/rules rule_ids)
