# Every library that is used. A new one gets an entry here and a row in system-packages.txt.
include(cmake/dependency.cmake)

find_package(Threads REQUIRED)
# Never fetched: TLS should get the system's certificates and security updates.
find_package(CURL REQUIRED)

dependency(nlohmann_json HEADER nlohmann/json_fwd.hpp INCLUDE include
           RECENT "NLOHMANN_JSON_VERSION_MAJOR * 100 + NLOHMANN_JSON_VERSION_MINOR >= 311"
           URL https://github.com/nlohmann/json/archive/refs/tags/v3.11.3.tar.gz
           SHA256 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)

dependency(CLI11 HEADER CLI/CLI.hpp INCLUDE include
           RECENT "CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 201"
           URL https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
           SHA256 46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)

dependency(tomlplusplus HEADER toml++/toml.h INCLUDE include
           RECENT "TOML_LIB_MAJOR * 100 + TOML_LIB_MINOR >= 303"
           URL https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.4.0.tar.gz
           SHA256 8517f65938a4faae9ccf8ebb36631a38c1cadfb5efa85d9a72e15b9e97d25155)

# For Beast's WebSocket, which is all headers.
dependency(boost HEADER boost/version.hpp INCLUDE . RECENT "BOOST_VERSION >= 107400"
           URL https://archives.boost.io/release/1.83.0/source/boost_1_83_0.tar.bz2
           SHA256 6478edfe2f3305127cffe8caf73ea0176c53769f4bf1585be237eb30798c3b8e)

dependency(md HEADER sha2.h LIBRARY INCLUDE include
           URL https://libbsd.freedesktop.org/releases/libmd-1.1.0.tar.xz
           SHA256 1bd6aa42275313af3141c7cf2e5b964e8b1fd488025caf2f971f43b00776b332)

dependency(z HEADER zlib.h LIBRARY TARGET zlibstatic INCLUDE .
           URL https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
           SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23)

# Never fetched: every system has it. Version 3.36 was the first with sqlite3_serialize built in.
find_package(SQLite3 3.36 REQUIRED)
dependency(sqlite3 HEADER sqlite3.h LIBRARY)

set(UTF8PROC_INSTALL OFF CACHE INTERNAL "")
dependency(utf8proc HEADER utf8proc.h LIBRARY TARGET utf8proc INCLUDE .
           URL https://github.com/JuliaStrings/utf8proc/archive/refs/tags/v2.9.0.tar.gz
           SHA256 18c1626e9fc5a2e192311e36b3010bfc698078f692888940f1fa150547abb0c1)

# That header came with version 0.7, the first to limit nesting.
set(YAML_CPP_BUILD_TOOLS OFF CACHE INTERNAL "")
dependency(yaml-cpp HEADER yaml-cpp/depthguard.h LIBRARY TARGET yaml-cpp INCLUDE include
           URL https://github.com/jbeder/yaml-cpp/archive/refs/tags/0.8.0.tar.gz
           SHA256 fbe74bbdcee21d656715688706da3c8becfd946d92cd44705cc6098bb23b3a16)
get_target_property(from_system yaml-cpp IMPORTED)
if(NOT from_system)
  target_compile_options(yaml-cpp PRIVATE -include cstdint)  # Without it, 0.8 fails with GCC 15.
endif()

if(JEV_AUTOPILOT_TESTS)
  find_package(Catch2 QUIET)
  if(NOT Catch2_FOUND)
    dependency(catch2 HEADER catch2/catch.hpp INCLUDE single_include
               URL https://github.com/catchorg/Catch2/archive/refs/tags/v2.13.10.tar.gz
               SHA256 d54a712b7b1d7708bc7a819a8e6e47b2fde9536f487b89ccbca295072a7d9943)
    add_library(Catch2::Catch2 ALIAS catch2)
  endif()
endif()
