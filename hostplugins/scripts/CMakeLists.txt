graft_add_plugin()

# The adapter, and the packages that it supplies to plugins, go where privateFile("scripts") finds them.
set(source ${CMAKE_CURRENT_SOURCE_DIR}/node)
set(adapter ${PROJECT_BINARY_DIR}/lib/graft/scripts)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${source} node/*.js node/services/*.js node/package*.json)
foreach(file IN LISTS files)
    add_custom_command(OUTPUT ${adapter}/${file} DEPENDS ${source}/${file}
        COMMAND ${CMAKE_COMMAND} -E copy ${source}/${file} ${adapter}/${file})
    list(APPEND outputs ${adapter}/${file})
endforeach()

find_program(NPM npm)
if(NPM)
    add_custom_command(OUTPUT ${adapter}/node_modules/.package-lock.json
        DEPENDS ${adapter}/package.json ${adapter}/package-lock.json WORKING_DIRECTORY ${adapter}
        COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error)
    list(APPEND outputs ${adapter}/node_modules/.package-lock.json)
else()
    message(WARNING "npm was not found, so this build cannot run script plugins. Install it and configure again.")
endif()

add_custom_target(graft-script-adapter ALL DEPENDS ${outputs})
add_dependencies(graft-hostplugins graft-script-adapter)
install(DIRECTORY ${adapter} DESTINATION lib/graft)
