# Each folder is a static library that names the layers and packages it uses.
add_subdirectory(base)
add_subdirectory(table)
