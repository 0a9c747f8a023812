# Only its libraries: its flags would narrow the system's headers, which are precompiled.
pkg_check_modules(NCURSES REQUIRED ncursesw)
graft_add_plugin(LINK graft-loader ${NCURSES_LINK_LIBRARIES})
# Its header has many macros.
set_source_files_properties(display.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
