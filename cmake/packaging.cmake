# `cmake --install`, and the target `release`, which puts every package in build/release.
include(GNUInstallDirs)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
# The hook looks for its relay beside itself, so both always go into one folder.
set(programs jev-autopilot jev-autopilot-relay)

# Platforms are named as npm names them.
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
string(REGEX REPLACE "x86_64|amd64" x64 processor "${CMAKE_SYSTEM_PROCESSOR}")
string(REPLACE aarch64 arm64 processor "${processor}")
set(platform ${system}-${processor})

install(TARGETS ${programs})
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs results TYPE DOC)
install(FILES packaging/completion/jev-autopilot.bash RENAME jev-autopilot
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES packaging/completion/jev-autopilot.zsh RENAME _jev-autopilot
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES packaging/completion/jev-autopilot.fish
        DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SYSTEM_NAME ${platform})
set(CPACK_PACKAGE_CONTACT "The jev-autopilot project")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION "Run 'jev-autopilot install' to register it in Claude Code.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS chromium)
include(CPack)

# npm's two packages and the plugin are components, which an ordinary installation leaves out.
function(install_manifest component template destination name)
  configure_file(${packaging}/${template} manifests/${component}.json @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/manifests/${component}.json RENAME ${name}
          DESTINATION ${destination} COMPONENT ${component} EXCLUDE_FROM_ALL)
  install(FILES README.md DESTINATION . COMPONENT ${component} EXCLUDE_FROM_ALL)
endfunction()

install_manifest(npm npm/package.json.in . package.json)
install(PROGRAMS packaging/npm/bin/jev-autopilot DESTINATION bin COMPONENT npm EXCLUDE_FROM_ALL)

install_manifest(npm-platform npm/platform.json.in . package.json)
install(TARGETS ${programs} DESTINATION bin COMPONENT npm-platform EXCLUDE_FROM_ALL)

install_manifest(plugin plugin/.claude-plugin/plugin.json.in .claude-plugin plugin.json)
install(DIRECTORY packaging/plugin/ DESTINATION . COMPONENT plugin EXCLUDE_FROM_ALL
        PATTERN *.in EXCLUDE)
install(TARGETS ${programs} DESTINATION bin COMPONENT plugin EXCLUDE_FROM_ALL)

set(release ${PROJECT_BINARY_DIR}/release)
set(staging ${PROJECT_BINARY_DIR}/staging)
# Adds to `steps` those that pack a component as `archive`, inside a folder named `top`.
macro(pack component top archive)
  list(APPEND steps
       COMMAND ${CMAKE_COMMAND} --install . --strip --component ${component}
               --prefix ${staging}/${component}/${top}
       COMMAND ${CMAKE_COMMAND} -E chdir ${staging}/${component}
               ${CMAKE_COMMAND} -E tar czf ${release}/${archive} ${top})
endmacro()
pack(npm package jev-autopilot-${PROJECT_VERSION}.tgz)
pack(npm-platform package jev-autopilot-${platform}-${PROJECT_VERSION}.tgz)
pack(plugin jev-autopilot-plugin jev-autopilot-plugin-${PROJECT_VERSION}-${platform}.tar.gz)
add_custom_target(release
                  COMMAND ${CMAKE_COMMAND} -E rm -rf ${release} ${staging}
                  COMMAND ${CMAKE_CPACK_COMMAND} -B ${release}
                  COMMAND ${CMAKE_COMMAND} -E rm -rf ${release}/_CPack_Packages
                  ${steps} DEPENDS ${programs} VERBATIM)
