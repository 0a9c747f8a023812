pkg_check_modules(YAML REQUIRED IMPORTED_TARGET GLOBAL yaml-cpp)
graft_add_library(LINK PkgConfig::YAML)
