graft_add_plugin(ON_DEMAND)

find_package(Qt6 REQUIRED COMPONENTS Network)
add_executable(graft-relay relay/main.cpp)
graft_set_up_target(graft-relay FALSE graft-mcp graft-remote Qt6::Network)
graft_ship_privately(graft-relay)
add_dependencies(plugin-acp-bridge graft-relay)
