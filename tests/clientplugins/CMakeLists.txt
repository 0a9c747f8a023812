graft_add_tests(WIDGETS BINARIES graft graft-desktop LINK graft-clientplugins SQLite::SQLite3)
target_link_libraries(trajectory_test PRIVATE graft-hostplugins)
add_dependencies(plugins_test test-registry)
