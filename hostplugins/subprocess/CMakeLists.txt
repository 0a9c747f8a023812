graft_add_plugin()

# It forks for commands, which is quickest with few libraries mapped and no sanitizer's shadow memory.
add_executable(graft-launcher launcher/main.cpp launcher/confine.cpp launcher/tree.cpp)
target_include_directories(graft-launcher PRIVATE ${PROJECT_SOURCE_DIR}/core)
target_compile_options(graft-launcher PRIVATE -fno-sanitize=all)
target_link_options(graft-launcher PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:-z,now)
graft_ship_privately(graft-launcher)
add_dependencies(plugin-subprocess graft-launcher)
