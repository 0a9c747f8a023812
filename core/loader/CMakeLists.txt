graft_add_library(LINK graft-kernel graft-abi)

file(GLOB bundles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/bundles/*.yml ${PROJECT_SOURCE_DIR}/resources/*ui-presets/*.yml)
qt_add_resources(graft-loader bundles PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${bundles} ${PROJECT_SOURCE_DIR}/resources/dsh-packages.json
    OPTIONS --no-compress)

find_program(LRELEASE lrelease PATHS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS} NO_DEFAULT_PATH REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/translations/*.ts)
set(catalogs)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    set(catalog ${CMAKE_CURRENT_BINARY_DIR}/${name}.qm)
    add_custom_command(OUTPUT ${catalog} DEPENDS ${source} COMMAND ${LRELEASE} -silent -nounfinished ${source} -qm ${catalog})
    list(APPEND catalogs ${catalog})
endforeach()
qt_add_resources(graft-loader catalogs PREFIX /translations BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${catalogs} OPTIONS --no-compress)
