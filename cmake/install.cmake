# What `cmake --install` and the packages hold. Each file is named for gemello: Slurm's commands are only links in a
# twin's own folder, so an installed Slurm keeps its own.
include(GNUInstallDirs)

add_custom_command(OUTPUT gemello.1.gz
    COMMAND gemello --help-man > gemello.1
    COMMAND gzip -9nf gemello.1
    DEPENDS gemello)
add_custom_target(manual ALL DEPENDS gemello.1.gz)

set(share ${CMAKE_INSTALL_DATADIR})
install(TARGETS gemello)
install(FILES ${PROJECT_BINARY_DIR}/gemello.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completions/gemello.bash DESTINATION ${share}/bash-completion/completions RENAME gemello)
install(FILES packaging/completions/gemello.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES packaging/completions/_gemello DESTINATION ${share}/zsh/site-functions)
install(FILES README.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS
    REGEX "examples/monitoring/(token|data|faults)$|__pycache__" EXCLUDE)
