# For converters, which link neither the kernel nor a sanitizer.
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
add_library(graft-seal STATIC seal.cpp)
target_include_directories(graft-seal INTERFACE ${PROJECT_SOURCE_DIR}/core)
target_link_libraries(graft-seal PRIVATE PkgConfig::seccomp)
target_compile_options(graft-seal PRIVATE -fno-sanitize=all)
