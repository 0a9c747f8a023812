graft_add_plugin(ANY_SURFACE LINK graft-loader graft-link)
