graft_add_plugin()

# QtKeychain brings D-Bus and GLib with it, so it is loaded only when a secret is stored or read.
find_package(Qt6Keychain REQUIRED)
add_library(graft-keychain MODULE module/keychain.cpp)
graft_ship_privately(graft-keychain)
graft_set_up_target(graft-keychain FALSE qt6keychain)
add_dependencies(graft-hostplugins graft-keychain)
