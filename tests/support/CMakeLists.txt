graft_add_library(LINK graft-loader Qt6::Test Qt6::Network)
target_include_directories(graft-support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
