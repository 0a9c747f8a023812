find_package(Qt6 REQUIRED COMPONENTS Test Network)

# A tree in a test's own process looks for Graft's private files from the test's folder.
file(CREATE_LINK ../lib ${CMAKE_CURRENT_BINARY_DIR}/lib SYMBOLIC)

file(GLOB_RECURSE lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM lists ${CMAKE_CURRENT_LIST_FILE})
foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
