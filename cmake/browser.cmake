# Beast is slow to compile and seldom changes, so it stays out of the unit that the rest shares.
set_source_files_properties(browser/devtools/websocket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(scripts browser/page/scripts)
set(isolated labels accessible walk context beside controls table pointer keyboard edits view
    surroundings query)
list(TRANSFORM isolated REPLACE ".+" "${scripts}/\\0.js")
embed(browser browser/page/scripts.hpp browser::kIsolatedScript ${isolated})
embed(browser browser/page/scripts.hpp browser::kListenersScript ${scripts}/listeners.js)
embed(browser browser/page/scripts.hpp browser::kLoggedScript ${scripts}/logged.js)
