# Compiler settings, and the libraries that every target uses.

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_DEBUG "-gline-tables-only")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# moc needs no library built first, and the linter runs it for all targets through `autogen`.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_GLOBAL_AUTOGEN_TARGET ON)

# One code model everywhere, because targets share precompiled headers.
add_compile_options(-fPIC -fno-semantic-interposition -ffunction-sections -fdata-sections
    -Wall -Wextra -Werror -Wno-missing-field-initializers "SHELL:-Xclang -fno-pch-timestamp")
add_compile_definitions(QT_NO_KEYWORDS JSON_USE_IMPLICIT_CONVERSIONS=0 GRAFT_VERSION="${PROJECT_VERSION}")
add_link_options(-fuse-ld=mold LINKER:--as-needed,--gc-sections $<$<CONFIG:Release>:LINKER:--icf=safe>)

if(GRAFT_SANITIZE)
    # The checks of each pointer double the code. A null one that is followed still ends in ASan's report.
    add_compile_options(-fsanitize=address,undefined -fno-sanitize=null,alignment,pointer-overflow
        -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=address,undefined)
endif()

find_program(CCACHE ccache)
if(CCACHE)
    # Without CCACHE_DEPEND, each miss would preprocess all that the precompiled header holds.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets)
find_package(QCoro6 REQUIRED COMPONENTS Coro)
find_package(nlohmann_json 3.11 REQUIRED)
