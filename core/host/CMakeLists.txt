find_package(simdjson REQUIRED GLOBAL)
find_package(SQLite3 REQUIRED GLOBAL)
graft_add_library(LINK graft-api graft-loader SQLite::SQLite3)
target_link_libraries(graft-host PRIVATE simdjson::simdjson)

# dtl 1.20 has a mistake in a method that is never called, which Clang 19 otherwise reports.
set_source_files_properties(diff.cpp PROPERTIES
    COMPILE_OPTIONS "-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")
