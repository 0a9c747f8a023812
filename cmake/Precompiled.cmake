# The precompiled headers, made of the parts in precompiled/. Each is also a library.

# CMake would mark them as system headers, which hides the warnings in Graft's own.
set(CMAKE_PCH_PROLOGUE "")

# graft_add_precompiled_header(kind part...) makes pch-KIND.
function(graft_add_precompiled_header kind)
    set(target pch-${kind})
    file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/${target}.cpp)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/core)
    target_link_libraries(${target} PRIVATE Qt6::Core QCoro6::Coro nlohmann_json::nlohmann_json)
    if(widgets IN_LIST ARGN)
        target_link_libraries(${target} PRIVATE Qt6::Widgets)
    endif()
    if(test IN_LIST ARGN)
        # Linking Qt6::Test would define macros that differ from test to test.
        target_include_directories(${target} SYSTEM PRIVATE ${Qt6Test_INCLUDE_DIRS} ${Qt6Network_INCLUDE_DIRS})
        target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
        target_compile_options(${target} PRIVATE -O0)
    endif()
    # Unoptimised, each object would repeat every inline function that it uses. The library holds them once.
    if(test IN_LIST ARGN OR CMAKE_BUILD_TYPE STREQUAL "Debug")
        target_compile_options(${target} PRIVATE -fpch-codegen "SHELL:-Xclang -building-pch-with-obj")
    endif()
    list(TRANSFORM ARGN REPLACE .+ ${PROJECT_SOURCE_DIR}/cmake/precompiled/\\0.h OUTPUT_VARIABLE headers)
    target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

graft_add_precompiled_header(core core)
graft_add_precompiled_header(host core api host)
graft_add_precompiled_header(widgets core api widgets)
if(GRAFT_TESTS)
    find_package(Qt6 REQUIRED COMPONENTS Test Network)
    graft_add_precompiled_header(core-test core api test)
    graft_add_precompiled_header(widgets-test core api widgets test)
endif()
