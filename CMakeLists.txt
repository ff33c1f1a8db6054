cmake_minimum_required(VERSION 3.22)
project(jev-autopilot VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A guard for Claude Code that approves routine calls and stops lost work")

option(JEV_AUTOPILOT_TESTS "Build the Catch2 tests" OFF)
option(JEV_AUTOPILOT_FUZZ "Build the libFuzzer targets, with Clang and sanitizers" OFF)
string(COMPARE EQUAL ${CMAKE_SYSTEM_NAME} Linux on_linux)
option(JEV_AUTOPILOT_STATIC "Link the hook statically if possible, which halves its start-up" ${on_linux})
# Headers are most of the compile time, so sources are compiled in batches. CI also compiles each alone.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# A hook runs each instruction about once, so its start-up is paid by the page of code.
set(CMAKE_CXX_FLAGS_RELEASE "-Os -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
# At -Os, GCC warns of every std::optional that it cannot follow.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
if(JEV_AUTOPILOT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
add_compile_definitions(JEV_AUTOPILOT_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

# One library per directory, from every source in it. The arguments are what it may depend on.
function(add_component name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/jev/relay/")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_component(text nlohmann_json md utf8proc)
target_compile_options(text PRIVATE $<$<CONFIG:Release>:-O3>)  # Vectorises the scans of long text.
add_component(os text)
target_compile_options(os PRIVATE $<$<CONFIG:Release>:-O2>)
add_component(shell)
add_component(jev text os)
add_component(yaml text yaml-cpp)
add_component(project os yaml-cpp)
add_component(effects project shell yaml tomlplusplus)
set_target_properties(effects PROPERTIES UNITY_BUILD_BATCH_SIZE 6)  # So that an edit is quick to try.
add_component(policy effects jev)
# Every path of every call is matched against these rules, which is half the time of a replay.
set_source_files_properties(policy/rules/path_rules.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
add_component(agents policy os)
add_component(undo project z sqlite3)
target_compile_options(undo PRIVATE $<$<CONFIG:Release>:-O2>)  # It loops over every file of a project.
add_component(fence effects)
add_component(hook agents undo fence)
add_component(replay hook)
add_component(calibrate replay)
add_component(browser jev boost Threads::Threads)
add_component(setup hook)
add_component(report replay)
add_component(review report)
add_component(cli calibrate setup review browser CLI11)
include(cmake/rules.cmake)
include(cmake/browser.cmake)
embed(report report/views.hpp report::kPageTemplate report/page.html)
embed(review review/views.hpp review::kPageTemplate review/page.html)
embed(effects effects/tools/popular.hpp effects::kPopularOnNpm effects/packs/popular/npm.txt)
embed(effects effects/tools/popular.hpp effects::kPopularOnPypi effects/packs/popular/pypi.txt)
embed(calibrate calibrate/cases.hpp calibrate::kBuiltInCases calibrate/cases.jsonl)
embed(agents agents/claude/setup/commands.hpp agents::claude::kReviewCommand packaging/plugin/commands/review.md)
embed(agents agents/claude/setup/commands.hpp agents::claude::kUndoCommand packaging/plugin/commands/undo.md)
embed(cli cli/completion_scripts.hpp cli::kBashCompletion packaging/completion/jev-autopilot.bash)
embed(cli cli/completion_scripts.hpp cli::kZshCompletion packaging/completion/jev-autopilot.zsh)
embed(cli cli/completion_scripts.hpp cli::kFishCompletion packaging/completion/jev-autopilot.fish)

add_executable(jev-autopilot cli/main.cpp)
# Start-up is paid by the page, so the libraries that a hook call runs come first and lie together.
target_link_libraries(jev-autopilot PRIVATE hook agents policy effects shell yaml jev project text os undo fence cli)
if(JEV_AUTOPILOT_STATIC)
  link_statically(jev-autopilot)
endif()

add_executable(jev-autopilot-relay jev/relay/main.cpp jev/relay/server.cpp jev/relay/transport.cpp)
target_link_libraries(jev-autopilot-relay PRIVATE jev CURL::libcurl Threads::Threads)

include(cmake/packaging.cmake)

if(JEV_AUTOPILOT_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(JEV_AUTOPILOT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
