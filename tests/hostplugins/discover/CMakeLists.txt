graft_add_tests(BINARIES graft LINK graft-host)
