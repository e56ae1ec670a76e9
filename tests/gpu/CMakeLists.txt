# gpu_test(NAME [KERNELS_ONLY] COMMAND word... [ENVIRONMENT setting...] [NEEDS variable...])
# A test whose tools were not found reports itself skipped. One that adds to the others only for the kernels, which
# the sanitizers do not see, is left out of their builds.
function(gpu_test name)
  cmake_parse_arguments(ARG "KERNELS_ONLY" "" "COMMAND;ENVIRONMENT;NEEDS" ${ARGN})
  if(ARG_KERNELS_ONLY AND PARZEN_SANITIZE)
    return()
  endif()
  foreach(need IN LISTS ARG_NEEDS)
    if(NOT ${need})
      set(ARG_COMMAND sh -c "echo '${need} was not found' && exit 77")
    endif()
  endforeach()
  add_test(NAME ${name} COMMAND ${ARG_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARG_ENVIRONMENT}"
    SKIP_RETURN_CODE 77 SKIP_REGULAR_EXPRESSION "conformance[^\n]*# SKIP")
endfunction()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
parzen_read_shapes()
add_library(gpu_trial OBJECT trial.c)
target_link_libraries(gpu_trial PUBLIC parzen_gpu)
add_executable(test_gpu_screens screens.c)
target_link_libraries(test_gpu_screens PRIVATE gpu_trial)

# OpenCL on the machine's devices, where PoCL gives two, and on Oclgrind.
find_program(OCLGRIND oclgrind)
gpu_test(opencl_screens COMMAND test_gpu_screens ENVIRONMENT "POCL_DEVICES=pthread pthread")
gpu_test(opencl_conformance_in_little_memory KERNELS_ONLY COMMAND test_conformance -r /conformance/opencl
  ENVIRONMENT PARZEN_DEVICE_BUDGET=2000)
gpu_test(opencl_gpu_shape KERNELS_ONLY COMMAND test_gpu_screens -p /quick ENVIRONMENT PARZEN_SHAPE=gpu)
gpu_test(opencl_oclgrind KERNELS_ONLY NEEDS OCLGRIND
  COMMAND ${here}/oclgrind.sh ${OCLGRIND} $<TARGET_FILE:test_gpu_screens> -p /quick)

gpu_test(opencl_oclgrind_conformance KERNELS_ONLY NEEDS OCLGRIND
  COMMAND ${here}/oclgrind.sh ${OCLGRIND} $<TARGET_FILE:test_conformance> -r /small/opencl)

# Registers, from the compilers' reports.
find_program(AMD_CLANG NAMES clang-15 clang)
find_path(AMD_DEVICE_LIBS ocml.bc PATH_SUFFIXES amdgcn/bitcode PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /opt/rocm)
foreach(many 0 1)
  gpu_test(spills_gfx90a_${many} KERNELS_ONLY NEEDS AMD_CLANG AMD_DEVICE_LIBS
    COMMAND ${here}/spills.sh ${AMD_CLANG} -target amdgcn-amd-amdhsa -mcpu=gfx90a -O3 -cl-std=CL1.2 -cl-denorms-are-zero
            --rocm-device-lib-path=${AMD_DEVICE_LIBS} ${shape_gpu} -DPZ_MANY=${many} -S -o - ${PROJECT_SOURCE_DIR}/cl/opencl.cl)
endforeach()

if(PARZEN_CUDA)
  find_package(CUDAToolkit 11 QUIET)
endif()
set(NVCC OFF)
if(PARZEN_CUDA AND CUDAToolkit_FOUND)
  set(NVCC ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
parzen_nvcc(nvcc)
foreach(code sm_80 sm_90)
  if(NVCC)
    execute_process(COMMAND ${NVCC} --list-gpu-code OUTPUT_VARIABLE known)
    string(REGEX MATCH ${code} NVCC_FOR_${code} "${known}")
  endif()
  gpu_test(spills_${code} KERNELS_ONLY NEEDS NVCC_FOR_${code}
    COMMAND ${here}/spills.sh ${nvcc} ${shape_gpu} -code=${code} -Xptxas=-v -cubin -o ${code}.cubin)
endforeach()

# CUDA on the machine's cards, and on the stand-in. Its objects define every symbol that the back end takes from
# the runtime and from nvcc's objects, so the linker leaves those in their archives.
if(NVCC)
  enable_language(CXX)
  add_library(cuda_stand_in INTERFACE)
  add_library(stand_in_runtime OBJECT stand_in_groups.c stand_in_runtime.c)
  set(parts stand_in_runtime)
  foreach(name IN LISTS shapes)
    add_library(stand_in_${name} OBJECT stand_in_kernels.cpp)
    target_compile_options(stand_in_${name} PRIVATE ${shape_${name}} -std=c++17 -O2 -fno-strict-aliasing)
    list(APPEND parts stand_in_${name})
  endforeach()
  foreach(part IN LISTS parts)
    target_include_directories(${part} PRIVATE ${PROJECT_SOURCE_DIR}/cl ${PROJECT_SOURCE_DIR}/cuda)
    target_sources(cuda_stand_in INTERFACE $<TARGET_OBJECTS:${part}>)
  endforeach()
  target_link_libraries(stand_in_runtime PRIVATE PkgConfig::GLIB CUDA::toolkit)
  target_link_libraries(cuda_stand_in INTERFACE parzen_gpu CUDA::toolkit)

  add_executable(test_stand_in_screens screens.c)
  add_executable(test_stand_in_failures cuda_failures.c)
  add_executable(test_stand_in_conformance)
  target_link_libraries(test_stand_in_conformance PRIVATE conformance_suite cuda_stand_in)
  target_link_libraries(test_stand_in_screens PRIVATE gpu_trial cuda_stand_in)
  target_link_libraries(test_stand_in_failures PRIVATE gpu_trial cuda_stand_in)
endif()
gpu_test(cuda_screens COMMAND test_gpu_screens cuda)
gpu_test(cuda_stand_in_screens NEEDS NVCC COMMAND test_stand_in_screens cuda)
gpu_test(cuda_stand_in_conformance_small NEEDS NVCC COMMAND test_stand_in_conformance -r /small/cuda)
# Smaller work-groups make the rest of the suite quick enough to emulate.
gpu_test(cuda_stand_in_conformance KERNELS_ONLY NEEDS NVCC COMMAND test_stand_in_conformance -r /conformance/cuda
  ENVIRONMENT PARZEN_SHAPE=gpu_small)
gpu_test(cuda_stand_in_failures NEEDS NVCC COMMAND test_stand_in_failures)
list(REMOVE_ITEM shapes gpu)
foreach(name IN LISTS shapes)
  gpu_test(cuda_stand_in_${name} NEEDS NVCC COMMAND test_stand_in_screens cuda -p /quick ENVIRONMENT PARZEN_SHAPE=${name})
endforeach()
