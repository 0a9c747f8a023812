add_executable(graft graft.cpp)
graft_set_up_target(graft FALSE graft-loader graft-hostplugins)
graft_offer_core(graft graft-kernel graft-loader graft-remote graft-api graft-host)

add_executable(graft-desktop desktop.cpp)
graft_set_up_target(graft-desktop TRUE graft-loader graft-clientplugins)
graft_offer_core(graft-desktop graft-kernel graft-loader graft-remote graft-api graft-client graft-widgets)
add_dependencies(graft-desktop graft)

add_executable(graft-tui tui.cpp)
graft_set_up_target(graft-tui FALSE graft-loader graft-tuiplugins)
graft_offer_core(graft-tui graft-kernel graft-loader graft-remote graft-api graft-client graft-tuikit)
add_dependencies(graft-tui graft)

block()
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME image)
    graft_add_converter(graft-image SOURCES image.cpp LINK Qt6::Gui graft-seal)
endblock()
add_dependencies(graft graft-image)

foreach(name stdio askpass)
    add_executable(graft-${name} ${name}.cpp)
    graft_set_up_target(graft-${name} FALSE graft-link graft-loader graft-remote)
    graft_ship_privately(graft-${name})
    add_dependencies(graft graft-${name})
endforeach()

install(TARGETS graft graft-tui DESTINATION bin)
install(TARGETS graft-desktop DESTINATION bin COMPONENT window)
