include(CheckCXXSourceCompiles)
include(ExternalProject)
include(FetchContent)
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW)
endif()

set(JEV_AUTOPILOT_FETCH "" CACHE STRING "Libraries to fetch even if the system has them")

# dependency(NAME HEADER file [RECENT condition] [LIBRARY] [TARGET t] INCLUDE folder URL u SHA256 s)
#
# Defines the target NAME. It is the system's copy if that has HEADER and the preprocessor condition
# holds. Otherwise it is the pinned release, whose headers are in INCLUDE. With LIBRARY there is a
# libNAME to link, which the release builds as its CMake target TARGET, or else with ./configure.
# To build offline from unpacked sources, set FETCHCONTENT_SOURCE_DIR_<NAME>.
function(dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "LIBRARY" "HEADER;RECENT;TARGET;INCLUDE;URL;SHA256" "")
  if(NOT name IN_LIST JEV_AUTOPILOT_FETCH)
    use_system_copy(${name})
  endif()
  if(NOT TARGET ${name})
    message(STATUS "Fetching ${name}: ${arg_URL}")
    use_pinned_release(${name})
  endif()
endfunction()

function(use_system_copy name)
  find_path(${name}_INCLUDE_DIR ${arg_HEADER})
  if(arg_LIBRARY)
    if(JEV_AUTOPILOT_STATIC)
      list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
    endif()
    find_library(${name}_LIBRARY ${name})
  endif()
  if(NOT ${name}_INCLUDE_DIR OR (arg_LIBRARY AND NOT ${name}_LIBRARY))
    return()
  endif()
  if(arg_RECENT)
    set(CMAKE_REQUIRED_INCLUDES ${${name}_INCLUDE_DIR})
    set(CMAKE_REQUIRED_FLAGS -w)
    check_cxx_source_compiles("#include <${arg_HEADER}>\n#if ${arg_RECENT}\nint main() {}\n#endif"
                              ${name}_IS_RECENT)
    if(NOT ${name}_IS_RECENT)
      return()
    endif()
  endif()
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${name} INTERFACE ${${name}_INCLUDE_DIR})
  if(arg_LIBRARY)
    target_link_libraries(${name} INTERFACE ${${name}_LIBRARY})
    if(NOT ${name}_LIBRARY MATCHES "\\.a$")
      set_property(GLOBAL APPEND PROPERTY WITHOUT_ARCHIVE lib${name})
    endif()
  endif()
endfunction()

function(use_pinned_release name)
  # With a SOURCE_SUBDIR that does not exist, the release is only unpacked.
  FetchContent_Declare(${name} URL ${arg_URL} URL_HASH SHA256=${arg_SHA256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source BINARY_DIR binary)
  set(headers ${source}/${arg_INCLUDE})
  if(arg_TARGET)
    set(CMAKE_UNITY_BUILD OFF)
    set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
    set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
    set(BUILD_SHARED_LIBS OFF)
    add_subdirectory(${source} ${binary} EXCLUDE_FROM_ALL)
    target_compile_options(${arg_TARGET} PRIVATE -w)
    target_include_directories(${arg_TARGET} SYSTEM INTERFACE $<BUILD_INTERFACE:${headers}>
                               $<BUILD_INTERFACE:${binary}>)
    if(NOT TARGET ${name})
      add_library(${name} ALIAS ${arg_TARGET})
    endif()
    return()
  endif()
  add_library(${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${name} INTERFACE ${headers})
  if(arg_LIBRARY)
    set(archive ${binary}/lib/lib${name}.a)
    ExternalProject_Add(
      build-${name} SOURCE_DIR ${source} INSTALL_DIR ${binary} BUILD_BYPRODUCTS ${archive}
      CONFIGURE_COMMAND ${source}/configure --quiet --disable-shared --prefix=${binary}
                        --libdir=${binary}/lib ${CONFIGURE_OPTIONS} CC=${CMAKE_C_COMPILER}
                        AR=${CMAKE_AR} RANLIB=${CMAKE_RANLIB}
      LOG_BUILD ON LOG_INSTALL ON LOG_OUTPUT_ON_FAILURE ON)
    add_dependencies(${name} build-${name})
    target_link_libraries(${name} INTERFACE ${archive})
  endif()
endfunction()

# Links a program statically if the system has every archive for that, and else says what it lacks.
function(link_statically program)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static)
  check_cxx_source_compiles("#include <string>\nint main() { return std::stoi(\"0\"); }"
                            RUNTIME_HAS_ARCHIVES)
  get_property(lacking GLOBAL PROPERTY WITHOUT_ARCHIVE)
  if(NOT RUNTIME_HAS_ARCHIVES)
    list(APPEND lacking "the C or C++ runtime")
  endif()
  if(lacking)
    list(JOIN lacking ", " lacking)
    message(NOTICE "There is no static archive of ${lacking}, so ${program} will start more slowly.")
  else()
    # SQLite can load extensions, which is never asked of it and which a static program cannot do.
    target_link_options(${program} PRIVATE -static -Wl,--gc-sections,--wrap=dlopen,--defsym=__wrap_dlopen=abort)
  endif()
endfunction()
