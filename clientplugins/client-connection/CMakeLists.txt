graft_add_plugin(LINK graft-loader graft-link)
