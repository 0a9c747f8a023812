graft_add_plugin(ON_DEMAND)

# The skill ends with the manual's own pages and examples, so that the two cannot differ.
qt_add_resources(plugin-tool-cordis creator PREFIX /creator BASE ${PROJECT_SOURCE_DIR} FILES
    ${PROJECT_SOURCE_DIR}/hostplugins/tool-cordis/skill.md
    ${PROJECT_SOURCE_DIR}/docs/script-plugins.md
    ${PROJECT_SOURCE_DIR}/docs/client-plugins.md
    ${PROJECT_SOURCE_DIR}/examples/greet/index.js
    ${PROJECT_SOURCE_DIR}/examples/guard/index.js)
