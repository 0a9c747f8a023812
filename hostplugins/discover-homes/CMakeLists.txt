pkg_check_modules(toml REQUIRED IMPORTED_TARGET tomlplusplus)
graft_add_plugin(ON_DEMAND LINK graft-bridge PkgConfig::toml)
