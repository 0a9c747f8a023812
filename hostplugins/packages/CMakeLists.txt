graft_add_plugin(ON_DEMAND LINK graft-bridge)

pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
graft_add_converter(graft-unpack SOURCES unpack/main.cpp LINK PkgConfig::archive)
add_dependencies(plugin-packages graft-unpack)
