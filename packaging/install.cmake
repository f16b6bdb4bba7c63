# What `cmake --install` puts in place, and the .deb that `cpack` makes of it.
add_custom_command(TARGET asynet POST_BUILD
  COMMAND asynet --manual > asynet.1
  COMMAND asynet --bash-completion > asynet.bash
  COMMAND asynet --zsh-completion > _asynet)

set(pkgconfig_dir ${CMAKE_INSTALL_DATAROOTDIR}/pkgconfig)
file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_DATAROOTDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/asynet.pc.in asynet.pc @ONLY)

install(TARGETS asynet)
install(DIRECTORY include/asynet TYPE INCLUDE)
install(DIRECTORY python/asynet DESTINATION ${ASYNET_INSTALL_PYTHONDIR} PATTERN __pycache__ EXCLUDE)
# Debian's Python looks there only below /usr. Any other that keeps packages below the prefix is told of the folder.
install(CODE "set(python_dir \"${ASYNET_INSTALL_PYTHONDIR}\")")
install(CODE [[
  file(GLOB sites "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/python3.*/*-packages")
  foreach(site IN LISTS sites)
    if(NOT site STREQUAL "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${python_dir}")
      file(WRITE "${site}/asynet.pth" "../../../${python_dir}\n")
      list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${site}/asynet.pth")
    endif()
  endforeach()
]])
install(FILES ${PROJECT_BINARY_DIR}/asynet.pc DESTINATION ${pkgconfig_dir})
install(FILES ${PROJECT_BINARY_DIR}/asynet.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/asynet.bash RENAME asynet
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)
install(FILES ${PROJECT_BINARY_DIR}/_asynet DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/zsh/site-functions)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "asynet" CACHE STRING "The maintainer of the .deb")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Builds a topology, delays its links, runs an algorithm on it, and checks its theorems.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beyond the libraries: Graphviz's layouts are plug-ins, users' algorithms need a compiler, and the studio loads its HTTP.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "graphviz, gcc | c-compiler, libc6-dev | libc-dev, libmicrohttpd12")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS xdg-utils)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3 (>= 3.9)")
# Only newer releases package neato's plug-in apart, and a .deb cannot depend on what its release lacks.
set(neato_package libgvplugin-neato-layout8)
execute_process(COMMAND dpkg-query --show "--showformat=\${db:Status-Status}" ${neato_package}
  OUTPUT_VARIABLE neato_status ERROR_QUIET)
if(neato_status STREQUAL "installed")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${neato_package}")
else()
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ${neato_package}")
endif()
include(CPack)
