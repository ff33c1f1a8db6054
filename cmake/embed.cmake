# embed(TARGET HEADER CONSTANT FILE...) defines the `const char* const` CONSTANT, which HEADER
# declares, as the text of the files.
function(embed target header constant)
  set(text "")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${PROJECT_SOURCE_DIR}/${file} part)
    string(APPEND text "${part}")
  endforeach()
  string(MAKE_C_IDENTIFIER ${constant} name)
  set(source ${PROJECT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "@header@"
const char* const @constant@ = R"embedded(@text@)embedded";
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
