graft_add_tests(BINARIES graft LINK graft-hostplugins Qt6::Gui)
