graft_add_tests(BINARIES graft LINK graft-hostplugins test-mcp-packages)
