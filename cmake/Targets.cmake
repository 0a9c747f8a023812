# The calls that a folder's CMakeLists.txt makes. Each takes the sources of the folder it is called from.

function(graft_add_folder folder)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endfunction()

# Adds every folder of `parent` that has a CMakeLists.txt, so that a new one edits no list.
function(graft_add_subfolders parent)
    file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

# graft_set_up_target(target widgets library...) is for a target that the calls below do not make.
function(graft_set_up_target target widgets)
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/core)
    target_link_libraries(${target} PUBLIC Qt6::Core QCoro6::Coro nlohmann_json::nlohmann_json ${ARGN})
    set(header pch-core)
    if(widgets)
        target_link_libraries(${target} PUBLIC Qt6::Widgets)
        set(header pch-widgets)
    endif()
    # Optimising a test takes far longer than it saves.
    if(target MATCHES "_test$|^graft-support$")
        target_compile_options(${target} PRIVATE -O0)
        string(APPEND header -test)
    elseif(CMAKE_CURRENT_SOURCE_DIR MATCHES "/hostplugins/[^/]+$" AND target MATCHES "^plugin-")
        set(header pch-host)
    endif()
    target_precompile_headers(${target} REUSE_FROM ${header})
    target_link_libraries(${target} PRIVATE ${header})
endfunction()

# graft_add_library([WIDGETS] [MOC] [LINK library...]) makes graft-FOLDER. MOC is for Q_OBJECT classes.
function(graft_add_library)
    cmake_parse_arguments(arg "WIDGETS;MOC" "" "LINK" ${ARGN})
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    add_library(graft-${name} STATIC ${sources})
    set_target_properties(graft-${name} PROPERTIES AUTOMOC ${arg_MOC} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
    graft_set_up_target(graft-${name} ${arg_WIDGETS} ${arg_LINK})
endfunction()

# Linking one of these brings every shipped plugin of that tree.
add_library(graft-hostplugins INTERFACE)
add_library(graft-clientplugins INTERFACE)
add_library(graft-tuiplugins INTERFACE)

# graft_add_plugin([MOC] [ON_DEMAND] [ANY_SURFACE] [LINK library...]) joins the tree that its parent folder names. An
# ON_DEMAND host plugin is a library that is loaded when a row names it, and takes core from the program.
# An ANY_SURFACE client plugin uses no GUI library, and joins the terminal too.
function(graft_add_plugin)
    cmake_parse_arguments(arg "MOC;ON_DEMAND;ANY_SURFACE" "" "LINK" ${ARGN})
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent)
    cmake_path(GET parent FILENAME tree)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
    # Objects, since a linker would drop from an archive a plugin that only registers itself.
    set(kind OBJECT)
    if(arg_ON_DEMAND)
        set(kind MODULE)
    endif()
    add_library(plugin-${name} ${kind} ${sources})
    set_target_properties(plugin-${name} PROPERTIES AUTOMOC ${arg_MOC} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # Most of a plugin's code runs rarely, yet the kernel maps nearly all of it. Less inlining saves a third.
    target_compile_options(plugin-${name} PRIVATE
        "$<$<CONFIG:Release>:SHELL:-mllvm -inline-threshold=40 -mllvm -inlinehint-threshold=40>")
    if(arg_ON_DEMAND)
        graft_set_up_target(plugin-${name} FALSE ${arg_LINK})
        set_target_properties(plugin-${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name})
        target_link_options(plugin-${name} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/no-exports.list)
        graft_ship_privately(plugin-${name} plugins)
        add_dependencies(graft-hostplugins plugin-${name})
        return()
    elseif(arg_ANY_SURFACE)
        graft_set_up_target(plugin-${name} FALSE graft-client ${arg_LINK})
        target_link_libraries(graft-tuiplugins INTERFACE plugin-${name} $<TARGET_OBJECTS:plugin-${name}>)
    elseif(tree STREQUAL "tuiplugins")
        graft_set_up_target(plugin-${name} FALSE graft-tuikit ${arg_LINK})
    elseif(tree STREQUAL "clientplugins")
        graft_set_up_target(plugin-${name} TRUE graft-widgets graft-client ${arg_LINK})
    else()
        graft_set_up_target(plugin-${name} FALSE graft-host ${arg_LINK})
    endif()
    target_link_libraries(graft-${tree} INTERFACE plugin-${name} $<TARGET_OBJECTS:plugin-${name}>)
endfunction()

# graft_ship_privately(target [subfolder]) builds and installs a helper program or module where privateFile
# finds it.
function(graft_ship_privately target)
    set(folder ${PROJECT_BINARY_DIR}/lib/graft/${ARGN})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder} LIBRARY_OUTPUT_DIRECTORY ${folder})
    install(TARGETS ${target} DESTINATION lib/graft/${ARGN})
endfunction()

# graft_add_converter(name SOURCES file... LINK library...) makes a program for runConverter. It runs with a
# limit on its address space, in which no sanitizer can.
function(graft_add_converter name)
    cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINK})
    target_compile_options(${name} PRIVATE -fno-sanitize=all)
    target_link_options(${name} PRIVATE -fno-sanitize=all)
    graft_ship_privately(${name})
endfunction()

# graft_add_tests([WIDGETS] [BINARIES target...] [LINK library...]) makes a test of each NAME_test.cpp.
# BINARIES are the programs that the tests start.
function(graft_add_tests)
    cmake_parse_arguments(arg "WIDGETS" "" "BINARIES;LINK" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
        graft_set_up_target(${name} ${arg_WIDGETS} graft-support ${arg_LINK})
        if(arg_WIDGETS)
            # The precompiled header's inline code calls into these.
            target_link_libraries(${name} PRIVATE graft-widgets graft-client)
        endif()
        if(graft-hostplugins IN_LIST arg_LINK)
            graft_offer_core(${name} graft-kernel graft-loader graft-remote graft-api graft-host)
        endif()
        if(arg_BINARIES)
            add_dependencies(${name} ${arg_BINARIES})
        endif()
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
    endforeach()
endfunction()
