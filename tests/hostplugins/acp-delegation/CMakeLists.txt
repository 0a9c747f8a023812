graft_add_tests(BINARIES graft LINK graft-api test-acp-packages)
