graft_add_tests(WIDGETS BINARIES graft graft-desktop LINK graft-hostplugins graft-clientplugins)
