graft_add_plugin(MOC LINK graft-mcp)

# WebEngine runs in a program of its own, so that a window without apps never loads it.
find_package(Qt6 QUIET COMPONENTS WebEngineWidgets WebChannel)
if(TARGET Qt6::WebEngineWidgets)
    file(GLOB sources CONFIGURE_DEPENDS viewer/*.cpp viewer/*.h)
    file(GLOB scripts CONFIGURE_DEPENDS viewer/*.js)
    add_executable(graft-app-viewer ${sources})
    set_target_properties(graft-app-viewer PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    qt_add_resources(graft-app-viewer app-scripts PREFIX / BASE viewer FILES ${scripts})
    graft_set_up_target(graft-app-viewer TRUE graft-loopback graft-remote graft-kernel Qt6::WebEngineWidgets
        Qt6::WebChannel)
    # WebEngine's own widgets have no type information, which the precompiled inline code would check too.
    target_compile_options(graft-app-viewer PRIVATE -fno-sanitize=vptr)
    set_target_properties(graft-app-viewer PROPERTIES DISABLE_PRECOMPILE_HEADERS ${GRAFT_SANITIZE})
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME window)
    graft_ship_privately(graft-app-viewer)
    add_dependencies(graft-clientplugins graft-app-viewer)
endif()
