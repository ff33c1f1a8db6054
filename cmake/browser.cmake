# WebSocket++ is header-only, and spells its constructors in a way that C++20 no longer allows.
find_path(websocketpp_INCLUDE_DIR websocketpp/client.hpp REQUIRED)
target_include_directories(browser SYSTEM PRIVATE ${websocketpp_INCLUDE_DIR})
set_source_files_properties(browser/websocket.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)

# Embeds browser/scripts in the `browser` library, as the constants of browser/scripts.hpp.
function(script_constant name)
  set(source "")
  foreach(script IN LISTS ARGN)
    set(path ${PROJECT_SOURCE_DIR}/browser/scripts/${script}.js)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    string(APPEND source "${text}")
  endforeach()
  set(${name} "const char* const ${name} = R\"script(${source})script\";" PARENT_SCOPE)
endfunction()

script_constant(kIsolatedScript labels walk context table input)
script_constant(kListenersScript listeners)
set(embedded ${PROJECT_BINARY_DIR}/page_scripts.cpp)
file(CONFIGURE OUTPUT ${embedded} @ONLY CONTENT [[
#include "browser/scripts.hpp"
namespace browser {
@kIsolatedScript@
@kListenersScript@
}
]])
target_sources(browser PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
