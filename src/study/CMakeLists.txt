# LIBSVM is loaded when it is first used, so only its header is needed here.
find_path(SVM_INCLUDE_DIR libsvm/svm.h REQUIRED)

add_library(parzen_study STATIC
  glance.c neighbours.c gaussian.c svm.c classify.c statistics.c prefilter.c
  board.c crew.c judge.c every.c walk.c recipe.c trials.c select.c
  scheme.c validate.c summary.c)
target_include_directories(parzen_study PRIVATE ${SVM_INCLUDE_DIR})
target_link_libraries(parzen_study PUBLIC parzen_search PRIVATE ${CMAKE_DL_LIBS})
