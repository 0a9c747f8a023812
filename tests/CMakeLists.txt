# A tree in a test's own process looks for Graft's private files from the test's folder.
file(CREATE_LINK ../lib ${CMAKE_CURRENT_BINARY_DIR}/lib SYMBOLIC)

# graft_install_npm_packages(target [file...]) installs the calling folder's locked packages in its build
# folder, beside copies of the files.
function(graft_install_npm_packages target)
    set(files package.json package-lock.json ${ARGN})
    list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    add_custom_command(OUTPUT node_modules/.package-lock.json
        COMMAND ${CMAKE_COMMAND} -E copy ${files} .
        COMMAND npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
        DEPENDS ${files}
        COMMENT "Installing the npm packages of ${target}")
    add_custom_target(${target} DEPENDS node_modules/.package-lock.json)
endfunction()

file(GLOB_RECURSE lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM lists ${CMAKE_CURRENT_LIST_FILE})
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
