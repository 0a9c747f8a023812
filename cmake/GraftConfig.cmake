# find_package(Graft) gives graft_add_module, which builds a native plugin against this Graft.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
    set(Graft_FOUND FALSE)
    set(Graft_NOT_FOUND_MESSAGE "Graft's headers need Clang 19: use a new build folder and -DCMAKE_CXX_COMPILER=clang++-19")
    return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Qt6 6.4 COMPONENTS Core Widgets)
find_dependency(QCoro6 COMPONENTS Coro)
find_dependency(nlohmann_json 3.11)

# graft_add_module(name [CLIENT] source...) makes NAME.so, for the host's tree or the client's. The program
# that loads it supplies Graft's own code.
function(graft_add_module name)
    cmake_parse_arguments(arg "CLIENT" "" "" ${ARGN})
    set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    cmake_path(SET headers NORMALIZE ${here}/../../../include/graft)
    add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS} ${here}/abi.cpp)
    set_target_properties(${name} PROPERTIES PREFIX "" CXX_STANDARD 23 CXX_VISIBILITY_PRESET hidden
        CXX_SCAN_FOR_MODULES OFF)
    target_include_directories(${name} SYSTEM PRIVATE ${headers})
    target_compile_definitions(${name} PRIVATE QT_NO_KEYWORDS JSON_USE_IMPLICIT_CONVERSIONS=0)
    target_link_libraries(${name} PRIVATE Qt6::Core QCoro6::Coro nlohmann_json::nlohmann_json)
    # Graft's headers leave out what its own precompiled header brings.
    set(prelude core)
    if(arg_CLIENT)
        target_link_libraries(${name} PRIVATE Qt6::Widgets)
        set(prelude widgets)
    endif()
    set_property(SOURCE ${arg_UNPARSED_ARGUMENTS} APPEND PROPERTY COMPILE_OPTIONS -include ${here}/prelude-${prelude}.h)
endfunction()
