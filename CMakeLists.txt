cmake_minimum_required(VERSION 3.22)
project(parzen VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Exhaustive feature selection with a probabilistic neural network")

option(PARZEN_TESTS "Build the tests" ON)
option(PARZEN_WERROR "Treat warnings as errors" OFF)
option(PARZEN_CUDA "Build the CUDA back end when nvcc is found" ON)
set(PARZEN_SANITIZE "" CACHE STRING "Sanitizers for C code, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
# The reference must round alike on every machine, so only the kernels may fuse a multiply and an add.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wshadow;-Wvla;-Wstrict-prototypes;-ffp-contract=off>")
if(PARZEN_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Werror>")
endif()
if(PARZEN_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsanitize=${PARZEN_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${PARZEN_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.72)

add_subdirectory(src)
# A sanitized library cannot be loaded by a program or interpreter that is not.
if(NOT PARZEN_SANITIZE)
  add_subdirectory(src/install)
  add_subdirectory(src/python)
endif()
if(PARZEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
