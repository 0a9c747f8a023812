# Only for on-demand plugins and modules, which take the kernel from the program: libmicrohttpd brings a TLS
# library with it, which no program should load at its start.
pkg_check_modules(Microhttpd REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd)
graft_add_library(LINK PkgConfig::Microhttpd)
