graft_add_tests(BINARIES graft test-registry LINK graft-host)
