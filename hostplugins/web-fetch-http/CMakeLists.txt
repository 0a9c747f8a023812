graft_add_plugin()

pkg_check_modules(gumbo REQUIRED IMPORTED_TARGET GLOBAL gumbo)
graft_add_converter(graft-page SOURCES page/main.cpp page/markdown.cpp LINK Qt6::Core PkgConfig::gumbo graft-seal)
add_dependencies(plugin-web-fetch-http graft-page)
