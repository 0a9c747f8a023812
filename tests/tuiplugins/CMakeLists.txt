pkg_check_modules(VTERM REQUIRED IMPORTED_TARGET vterm)
graft_add_tests(WIDGETS BINARIES graft graft-tui graft-script-adapter LINK PkgConfig::VTERM)
target_link_libraries(tuisharing_test PRIVATE graft-clientplugins test-acp-packages)
target_compile_definitions(tuisharing_test PRIVATE GRAFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
