graft_add_tests(BINARIES graft LINK graft-hostplugins)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/tests/examples SYMBOLIC)
