add_library(parzen_image STATIC
  picture.c region.c wire.c codecs.c mask.c polygon.c matrices.c texture.c
  shape.c watershed.c segment.c nuclei.c overlay.c
  cases.c list.c outlines.c outputs.c measure.c sheet.c extract.c)
# This enables only the `omp simd` hints, which need no runtime.
target_compile_options(parzen_image PRIVATE -fopenmp-simd -fno-math-errno)
target_link_libraries(parzen_image PUBLIC parzen_table )

option(PARZEN_IMAGES "Build the image codecs when their libraries are found" ON)
if(PARZEN_IMAGES)
  add_subdirectory(codec)
endif()
