add_library(parzen_gpu STATIC absent.c device.c inputs.c lane.c predict.c screen.c shape.c sharpness.c)
target_link_libraries(parzen_gpu PUBLIC parzen_engine PRIVATE m)
file(GLOB kernel_sources ${PROJECT_SOURCE_DIR}/cl/*)

# Only the headers are needed: the loader is opened at run time.
find_path(OPENCL_HEADERS CL/cl.h)
if(OPENCL_HEADERS)
  add_custom_command(OUTPUT opencl_source.inc DEPENDS ${kernel_sources} embed.cmake
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/cl/opencl.cl -DOUTPUT=opencl_source.inc
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
  target_sources(parzen_gpu PRIVATE opencl.c opencl_devices.c opencl_source.inc)
  target_include_directories(parzen_gpu SYSTEM PRIVATE ${OPENCL_HEADERS} ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(parzen_gpu PRIVATE ${CMAKE_DL_LIBS})
else()
  target_compile_definitions(parzen_gpu PRIVATE PZ_WITHOUT_OPENCL)
endif()

include(${PROJECT_SOURCE_DIR}/cuda/kernels.cmake)
if(PARZEN_CUDA)
  find_package(CUDAToolkit 11 QUIET)
endif()
if(PARZEN_CUDA AND CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  parzen_compile_cuda(objects)
  target_sources(parzen_gpu PRIVATE cuda.c ${objects})
  target_include_directories(parzen_gpu PRIVATE ${PROJECT_SOURCE_DIR}/cuda)
  target_link_libraries(parzen_gpu PRIVATE CUDA::cudart_static)
else()
  target_compile_definitions(parzen_gpu PRIVATE PZ_WITHOUT_CUDA)
endif()
