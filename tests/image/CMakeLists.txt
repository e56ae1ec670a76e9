if(NOT TARGET parzen-images)
  return()
endif()

add_library(image_fixture STATIC fixture.c)
target_link_libraries(image_fixture PUBLIC parzen_image PkgConfig::PICTURES)

set(image_tests texture masks formats lists outlines nuclei command published)
if(TARGET parzen-dicom)
  list(APPEND image_tests dicom)
endif()
foreach(name ${image_tests})
  parzen_test(image_${name} SOURCES ${name}.c LIBRARIES image_fixture)
endforeach()

find_package(ZLIB REQUIRED)
target_link_libraries(test_image_formats PRIVATE ZLIB::ZLIB)
target_include_directories(test_image_formats SYSTEM PRIVATE ${NIFTI_HEADERS})
target_compile_definitions(test_image_published PRIVATE HAS_DICOM=$<TARGET_EXISTS:parzen-dicom>)
target_compile_definitions(test_image_command PRIVATE
  PARZEN="$<TARGET_FILE:parzen>" CODEC="$<TARGET_FILE:parzen-images>")
add_dependencies(test_image_command parzen)
