# For the plugins that name it, which take the rest of core from the program: so it links nothing.
graft_add_library()
