graft_add_plugin(ON_DEMAND)
