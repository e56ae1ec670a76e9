find_package(ZLIB REQUIRED)
add_library(model_fixture STATIC fixture.c)
target_link_libraries(model_fixture PUBLIC parzen_model)

foreach(name reference dispatch file)
  parzen_test(model_${name} SOURCES ${name}.c LIBRARIES model_fixture ZLIB::ZLIB)
endforeach()

add_executable(test_model_command command.c)
target_link_libraries(test_model_command PRIVATE model_fixture)
target_compile_definitions(test_model_command PRIVATE
  PARZEN="$<TARGET_FILE:parzen>" PZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(test_model_command parzen)
foreach(part command published)
  add_test(NAME model_${part} COMMAND test_model_command -p /${part})
  set_tests_properties(model_${part} PROPERTIES SKIP_REGULAR_EXPRESSION "# SKIP")
endforeach()

# One suite for every back end. gpu_test, the tools and the stand-in for CUDA come from tests/gpu.
add_executable(test_model_backends backends.c)
target_link_libraries(test_model_backends PRIVATE model_fixture)
foreach(isa avx512 avx2 baseline)
  gpu_test(predict_cpu_${isa} COMMAND test_model_backends "devices=cpu isa=${isa}")
endforeach()
gpu_test(predict_opencl COMMAND test_model_backends devices=opencl:0)
gpu_test(predict_opencl_oclgrind KERNELS_ONLY NEEDS OCLGRIND
  COMMAND ${PROJECT_SOURCE_DIR}/tests/gpu/oclgrind.sh ${OCLGRIND} $<TARGET_FILE:test_model_backends> devices=opencl:0 -p /quick)
gpu_test(predict_cuda COMMAND test_model_backends devices=cuda:0)

set(STAND_IN OFF)
if(TARGET cuda_stand_in)
  set(STAND_IN ON)
  enable_language(CXX)
  add_executable(test_model_stand_in backends.c)
  target_link_libraries(test_model_stand_in PRIVATE model_fixture cuda_stand_in)
endif()
gpu_test(predict_cuda_stand_in KERNELS_ONLY NEEDS STAND_IN COMMAND test_model_stand_in devices=cuda:0)
gpu_test(predict_cuda_stand_in_little_memory NEEDS STAND_IN COMMAND test_model_stand_in devices=cuda:0 -p /quick
  ENVIRONMENT PARZEN_SHAPE=gpu_small PARZEN_DEVICE_BUDGET=100000)

add_executable(predict_timer ${PROJECT_SOURCE_DIR}/bench/predict_timer.c)
target_link_libraries(predict_timer PRIVATE parzen_model)
