graft_add_library(LINK graft-client)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB themes CONFIGURE_DEPENDS ${resources}/themes/*.json)
qt_add_resources(graft-tuikit terminal-themes PREFIX /look BASE ${resources} FILES ${themes})
