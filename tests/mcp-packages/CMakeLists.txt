# The official MCP servers and SDKs. Link test-mcp-packages to have them installed and to use packages.h.
set(files package.json package-lock.json)
list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_custom_command(OUTPUT node_modules/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${files} .
    COMMAND npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    DEPENDS ${files}
    COMMENT "Installing the MCP packages")
add_custom_target(install-mcp-packages DEPENDS node_modules/.package-lock.json)
add_library(test-mcp-packages INTERFACE)
add_dependencies(test-mcp-packages install-mcp-packages)
target_compile_definitions(test-mcp-packages INTERFACE MCP_PACKAGES="${CMAKE_CURRENT_BINARY_DIR}/node_modules")
