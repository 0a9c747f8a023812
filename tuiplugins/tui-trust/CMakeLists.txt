graft_add_plugin()
