graft_add_tests(WIDGETS BINARIES graft graft-desktop LINK graft-clientplugins SQLite::SQLite3)
target_link_libraries(trajectory_test PRIVATE graft-hostplugins)
graft_offer_core(trajectory_test graft-kernel graft-loader graft-remote graft-api graft-host)
add_dependencies(plugins_test test-registry)
