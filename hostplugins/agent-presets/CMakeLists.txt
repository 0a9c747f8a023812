graft_add_plugin()

# The shipped presets go where privateFile("presets") finds them.
set(source ${PROJECT_SOURCE_DIR}/resources/presets)
file(RELATIVE_PATH link ${PROJECT_BINARY_DIR}/lib/graft ${source})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/graft)
file(CREATE_LINK ${link} ${PROJECT_BINARY_DIR}/lib/graft/presets SYMBOLIC)
install(DIRECTORY ${source} DESTINATION lib/graft)
