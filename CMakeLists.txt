cmake_minimum_required(VERSION 3.25)
project(Graft VERSION 0.1.0 LANGUAGES CXX)

option(GRAFT_TESTS "Build the tests" ON)
option(GRAFT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

# The components are the packages: "host" needs no GUI library, "image" has the one helper of the host's that
# does, and "window" is the rest.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME host)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Precompiled)
include(Targets)
include(Modules)

graft_add_subfolders(core)
graft_add_subfolders(hostplugins)
graft_add_subfolders(clientplugins)
graft_add_subfolders(tuiplugins)
graft_add_folder(resources)
graft_add_folder(app)
graft_add_folder(packaging)

if(GRAFT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
