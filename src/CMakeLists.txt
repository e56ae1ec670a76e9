# Each folder is a static library that names the layers and packages it uses.
add_subdirectory(base)
add_subdirectory(table)
add_subdirectory(pnn)
add_subdirectory(engine)
add_subdirectory(backend/cpu)
add_subdirectory(backend/gpu)
add_subdirectory(image)
