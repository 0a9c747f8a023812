graft_add_plugin(ON_DEMAND LINK graft-bridge)
