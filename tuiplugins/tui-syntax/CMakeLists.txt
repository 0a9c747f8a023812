graft_add_plugin(LINK graft-loader)
