pkg_check_modules(YAML REQUIRED IMPORTED_TARGET GLOBAL yaml-cpp)
graft_add_library(LINK graft-kernel graft-abi PkgConfig::YAML)

file(GLOB bundles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/bundles/*.yml)
qt_add_resources(graft-loader bundles PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${bundles} OPTIONS --no-compress)
