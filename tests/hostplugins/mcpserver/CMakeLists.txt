set(Graft_DIR ${PROJECT_BINARY_DIR}/lib/cmake/Graft)
find_package(Graft REQUIRED)
graft_add_module(mcp-fixtures fixtures.cpp)
add_dependencies(mcp-fixtures graft-abi)
target_compile_options(mcp-fixtures PRIVATE -O0)
set_target_properties(mcp-fixtures PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/modules)

graft_add_tests(BINARIES graft mcp-fixtures LINK graft-hostplugins graft-loopback test-mcp-packages)
target_compile_definitions(mcpserver_test PRIVATE MCP_FIXTURES="$<TARGET_FILE:mcp-fixtures>")
