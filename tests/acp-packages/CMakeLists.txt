# The official ACP library, with its schemas. Link test-acp-packages to have them installed and to use packages.h.
graft_install_npm_packages(install-acp-packages externalagent.mjs tap.mjs)
add_library(test-acp-packages INTERFACE)
add_dependencies(test-acp-packages install-acp-packages)
target_compile_definitions(test-acp-packages INTERFACE ACP_PACKAGES="${CMAKE_CURRENT_BINARY_DIR}")
