include(SyntaxHighlighting)

add_library(tui-highlighter MODULE highlighter.cpp ${PROJECT_SOURCE_DIR}/core/widgets/syntax.cpp)
graft_set_up_target(tui-highlighter TRUE ${SYNTAX_HIGHLIGHTING})
set_target_properties(tui-highlighter PROPERTIES PREFIX "")
target_link_options(tui-highlighter PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/no-exports.list)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME window)
graft_ship_privately(tui-highlighter)
add_dependencies(graft-tuiplugins tui-highlighter)
