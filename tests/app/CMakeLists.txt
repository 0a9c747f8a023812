graft_add_tests(WIDGETS BINARIES graft graft-desktop graft-tui LINK graft-hostplugins graft-clientplugins)
