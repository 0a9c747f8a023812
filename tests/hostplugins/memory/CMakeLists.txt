graft_add_tests(BINARIES graft)
target_compile_definitions(memory_test PRIVATE MEMORY_PACKAGE="${PROJECT_SOURCE_DIR}/examples/memory")
