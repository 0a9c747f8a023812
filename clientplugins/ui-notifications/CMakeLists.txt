find_package(Qt6 REQUIRED COMPONENTS DBus)
graft_add_plugin(MOC LINK Qt6::DBus)
