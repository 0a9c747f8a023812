# Plugins export nothing, so their parsers are compiled again here.
set(plugin_parsers
    checkpoints/ignorerules git-status/formats llm/events llm-anthropic/anthropic llm-chat/chat llm-chat/decoder
    llm-responses/responses mcp-client/eventstream mcp-client/frames mcp-oauth/challenge mcp-resources/uritemplate
    mcp-sources/serverfile mcp-tools/schema packages/contents session-persistence-sqlite/damagedfile
    terminals/emulator/screen tool-fs-search/fileglob web-fetch-http/page/markdown)
list(TRANSFORM plugin_parsers REPLACE .+ ${PROJECT_SOURCE_DIR}/hostplugins/\\0.cpp)
list(APPEND plugin_parsers ${PROJECT_SOURCE_DIR}/tuiplugins/tui-screen/keyreader.cpp)
set(core_parsers
    acp/toolcalls acp/updates api/schema api/schemafaults client/markdown/block client/markdown/dialect
    client/markdown/document client/markdown/effort client/markdown/parser client/markdown/tex client/printable client/unifieddiff
    code/workflowfile hooks/hookfile host/approvalrule host/commandoutput host/gitconfig host/llm/failure host/llm/lines
    host/llm/reply host/semver host/skillfile kernel/decode kernel/json loader/patch kernel/yaml remote/channel)
list(TRANSFORM core_parsers REPLACE .+ ${PROJECT_SOURCE_DIR}/core/\\0.cpp)
file(GLOB targets CONFIGURE_DEPENDS *targets.cpp)
foreach(source IN LISTS plugin_parsers core_parsers targets)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
set(libraries graft-acp graft-code graft-hooks graft-mcp graft-client graft-host
    PkgConfig::archive PkgConfig::gumbo PkgConfig::VTERM)

add_library(fuzz-parsers OBJECT ${plugin_parsers})
graft_set_up_target(fuzz-parsers FALSE ${libraries})
add_library(fuzz-targets OBJECT ${targets})
graft_set_up_target(fuzz-targets FALSE fuzz-parsers)
target_include_directories(fuzz-targets PUBLIC ${PROJECT_SOURCE_DIR})
graft_add_tests(LINK fuzz-targets fuzz-parsers)
target_compile_definitions(parsers_faults_test PRIVATE SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

# Only the parsers are instrumented. Their objects come first, and so replace those in the libraries.
add_executable(graft-fuzz EXCLUDE_FROM_ALL ${targets} ${plugin_parsers} ${core_parsers})
target_include_directories(graft-fuzz PRIVATE ${PROJECT_SOURCE_DIR})
target_precompile_headers(graft-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/cmake/prelude-core.h)
target_compile_options(graft-fuzz PRIVATE
    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
target_link_options(graft-fuzz PRIVATE -fsanitize=fuzzer,address,undefined LINKER:--allow-multiple-definition)
target_link_libraries(graft-fuzz PRIVATE ${libraries})

set_target_properties(fuzz-parsers fuzz-targets graft-fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_target_properties(fuzz-parsers graft-fuzz PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
