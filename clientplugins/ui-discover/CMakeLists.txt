graft_add_plugin(MOC)
