add_executable(pitwall-make-manual completions.cpp main.cpp man_page.cpp)
target_link_libraries(pitwall-make-manual PRIVATE pitwall_cli)

set(files
  man/man1/pitwall.1 bash-completion/completions/pitwall zsh/vendor-completions/_pitwall
  fish/vendor_completions.d/pitwall.fish)
list(TRANSFORM files PREPEND "${CMAKE_BINARY_DIR}/share/")
add_custom_command(OUTPUT ${files}
  COMMAND pitwall-make-manual ${files}
  DEPENDS pitwall-make-manual
  COMMENT "Writing the man page and the shells' completion"
  VERBATIM)
add_custom_target(manual-files ALL DEPENDS ${files})
