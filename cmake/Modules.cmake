# What native plugins build against. The build folder is laid out as an installation is, so it serves as one.

set(package ${PROJECT_BINARY_DIR}/lib/cmake/Graft)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/*.h)
add_custom_command(OUTPUT ${package}/abi.cpp DEPENDS ${headers} ${CMAKE_CURRENT_LIST_DIR}/WriteAbi.cmake
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/core -DVERSION=${PROJECT_VERSION}
        -DOUTPUT=${package}/abi.cpp -P ${CMAKE_CURRENT_LIST_DIR}/WriteAbi.cmake)
add_library(graft-abi STATIC ${package}/abi.cpp)

foreach(file GraftConfig.cmake prelude-core.h prelude-widgets.h)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${package}/${file} COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/GraftConfigVersion.cmake COMPATIBILITY SameMinorVersion)
file(RELATIVE_PATH core ${PROJECT_BINARY_DIR}/include ${PROJECT_SOURCE_DIR}/core)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${core} ${PROJECT_BINARY_DIR}/include/graft SYMBOLIC)

install(DIRECTORY ${package} DESTINATION lib/cmake)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/core/ DESTINATION include/graft FILES_MATCHING PATTERN *.h)

# A program that holds a tree offers modules all of the namespace graft that its core libraries define.
function(graft_offer_core target)
    list(JOIN ARGN "," libraries)
    set_property(TARGET ${target} PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,${libraries})
endfunction()
foreach(tree graft-hostplugins graft-clientplugins graft-tuiplugins)
    target_link_options(${tree} INTERFACE LINKER:--dynamic-list=${CMAKE_CURRENT_LIST_DIR}/exports.list)
endforeach()
