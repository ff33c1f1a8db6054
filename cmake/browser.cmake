# Beast is slow to compile and seldom changes, so it stays out of the unit that the rest shares.
set_source_files_properties(browser/devtools/websocket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(scripts browser/page/scripts)
embed(browser browser/page/scripts.hpp browser::kIsolatedScript ${scripts}/labels.js ${scripts}/walk.js
      ${scripts}/context.js ${scripts}/table.js ${scripts}/input.js)
embed(browser browser/page/scripts.hpp browser::kListenersScript ${scripts}/listeners.js)
