graft_add_tests(BINARIES graft LINK graft-hostplugins test-acp-packages test-mcp-packages)
target_compile_definitions(acpserver_test PRIVATE ACP_EXAMPLE="${PROJECT_SOURCE_DIR}/examples/acp-typescript")
