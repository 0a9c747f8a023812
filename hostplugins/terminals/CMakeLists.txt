graft_add_plugin(ON_DEMAND)

# libvterm reads whatever a program prints, so it has a process of its own.
pkg_check_modules(VTERM REQUIRED IMPORTED_TARGET GLOBAL vterm)
add_executable(graft-terminal emulator/main.cpp emulator/screen.cpp)
set_target_properties(graft-terminal PROPERTIES UNITY_BUILD ON)
graft_set_up_target(graft-terminal FALSE graft-remote PkgConfig::VTERM)
graft_ship_privately(graft-terminal)
add_dependencies(plugin-terminals graft-terminal)
