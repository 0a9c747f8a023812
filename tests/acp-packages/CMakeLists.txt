# The official ACP library, with its schemas. Link test-acp-packages to have them installed and to use packages.h.
set(files package.json package-lock.json externalagent.mjs tap.mjs)
list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_custom_command(OUTPUT node_modules/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${files} .
    COMMAND npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    DEPENDS ${files}
    COMMENT "Installing the ACP packages")
add_custom_target(install-acp-packages DEPENDS node_modules/.package-lock.json)
add_library(test-acp-packages INTERFACE)
add_dependencies(test-acp-packages install-acp-packages)
target_compile_definitions(test-acp-packages INTERFACE ACP_PACKAGES="${CMAKE_CURRENT_BINARY_DIR}")
