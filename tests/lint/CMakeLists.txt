# Never built: the target only gives the samples a compile command, in a unity file like any other source.
add_library(lint-samples OBJECT EXCLUDE_FROM_ALL good.cpp bad.cpp)
set_target_properties(lint-samples PROPERTIES UNITY_BUILD ON)
graft_set_up_target(lint-samples FALSE)
add_library(lint-precompiled OBJECT EXCLUDE_FROM_ALL precompiled.cpp)
target_include_directories(lint-precompiled PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lint-precompiled PRIVATE graft-support Qt6::Widgets)

# What must exist before clang-tidy can parse every unit, and tsc every import.
add_custom_target(lint-inputs)
add_dependencies(lint-inputs pch-core pch-host pch-widgets pch-core-test pch-widgets-test autogen graft-script-adapter)
