# For on-demand plugins alone, which take the rest of core from the program.
graft_add_library(LINK graft-hooks)
