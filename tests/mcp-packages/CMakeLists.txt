# The official MCP servers and SDKs. Link test-mcp-packages to have them installed and to use packages.h.
graft_install_npm_packages(install-mcp-packages)
add_library(test-mcp-packages INTERFACE)
add_dependencies(test-mcp-packages install-mcp-packages)
target_compile_definitions(test-mcp-packages INTERFACE MCP_PACKAGES="${CMAKE_CURRENT_BINARY_DIR}/node_modules")
