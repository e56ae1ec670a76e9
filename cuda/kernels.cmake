# nvcc is run as a plain command, so that the rest of the project stays C and configures quickly.
set(PARZEN_CUDA_ARCHITECTURES "75;80;90;100;120" CACHE STRING
    "GPU generations to build machine code for, where nvcc knows them; others compile the PTX on first use")

# Sets `shapes` to the names of the GPU shapes in cl/shapes.inc, and `shape_NAME` to each one's definitions.
function(parzen_read_shapes)
  set(file ${PROJECT_SOURCE_DIR}/cl/shapes.inc)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} lines REGEX "^PZ_GPU_SHAPE")
  set(fields ITEMS ROWS COLUMNS HEIGHT VECTORS WIDTH SLICE ACROSS RESIDENT HANDOVER)
  foreach(line IN LISTS lines)
    string(REGEX MATCHALL "[a-z0-9][a-z0-9_]*" numbers "${line}")
    list(POP_FRONT numbers name)
    set(definitions -DPZ_KERNEL_SET=pz_cuda_${name})
    foreach(field number IN ZIP_LISTS fields numbers)
      list(APPEND definitions -DPZ_${field}=${number})
    endforeach()
    list(APPEND names ${name})
    set(shape_${name} ${definitions} PARENT_SCOPE)
  endforeach()
  set(shapes ${names} PARENT_SCOPE)
endfunction()

# Sets `result` to the nvcc command that the library and the tests share. Denormals are flushed, which makes
# exp2f one instruction, and the host side needs no C++ library.
function(parzen_nvcc result)
  set(${result} ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++17 -O2 -ftz=true -arch=compute_75
      -Xcompiler=-fPIC,-fvisibility=hidden,-fno-exceptions,-fno-threadsafe-statics
      -I${PROJECT_SOURCE_DIR}/cl ${PROJECT_SOURCE_DIR}/cuda/kernels.cu PARENT_SCOPE)
endfunction()

# Sets `result` to an object file for each shape. Only the first, which is the one in use, gets machine code.
function(parzen_compile_cuda result)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known)
  set(codes compute_75)
  foreach(generation IN LISTS PARZEN_CUDA_ARCHITECTURES)
    if(known MATCHES "sm_${generation}\n")
      string(APPEND codes ,sm_${generation})
    endif()
  endforeach()
  file(GLOB sources ${PROJECT_SOURCE_DIR}/cl/* ${PROJECT_SOURCE_DIR}/cuda/*)
  parzen_read_shapes()
  parzen_nvcc(nvcc)
  foreach(name IN LISTS shapes)
    add_custom_command(OUTPUT cuda_${name}.o DEPENDS ${sources} VERBATIM
      COMMAND ${nvcc} -code=${codes} ${shape_${name}} -c -o cuda_${name}.o)
    list(APPEND objects ${CMAKE_CURRENT_BINARY_DIR}/cuda_${name}.o)
    set(codes compute_75)
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()
