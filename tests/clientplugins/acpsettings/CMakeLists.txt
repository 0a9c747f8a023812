graft_add_tests(WIDGETS BINARIES graft graft-desktop LINK graft-clientplugins graft-loopback test-acp-packages)
