graft_add_tests(BINARIES graft)
