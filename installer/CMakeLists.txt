include(GNUInstallDirs)
include(source_bundle.cmake)

# The programs find each other in their own folder.
install(TARGETS pitwall pitwall-window pitwall-agent pitwall-worker RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(FILES desktop/pitwall.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")
install(FILES desktop/org.pitwall.Pitwall.metainfo.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/metainfo")
install(FILES ../resources/icons/pitwall.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")
install(FILES ../LICENSE ../README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/pitwall")
install(FILES ../resources/fonts/OFL.txt DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/pitwall/resources/fonts")
install(DIRECTORY ../docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/pitwall")
foreach(generated man bash-completion zsh fish)
  install(DIRECTORY "${CMAKE_BINARY_DIR}/share/${generated}" DESTINATION "${CMAKE_INSTALL_DATADIR}" OPTIONAL)
endforeach()

add_executable(pitwall-list-engine list_engine.cpp)
target_link_libraries(pitwall-list-engine PRIVATE pitwall_launch)
