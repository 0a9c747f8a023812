graft_add_plugin(ON_DEMAND)

file(GLOB templates CONFIGURE_DEPENDS LIST_DIRECTORIES false
    ${PROJECT_SOURCE_DIR}/examples/greet/* ${PROJECT_SOURCE_DIR}/examples/notes/*)
qt_add_resources(plugin-plugin-new templates PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${templates})
