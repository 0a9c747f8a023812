# A real npm registry server, which tests run on loopback.
set(files package.json package-lock.json serve.cjs)
list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_custom_command(OUTPUT node_modules/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${files} .
    COMMAND npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    DEPENDS ${files}
    COMMENT "Installing Verdaccio")
add_custom_target(test-registry DEPENDS node_modules/.package-lock.json)
