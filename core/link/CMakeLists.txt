# The program that links it supplies the kernel, the loader and Remote.
graft_add_library()
