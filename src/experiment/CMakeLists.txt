pkg_check_modules(LIBCONFIG REQUIRED IMPORTED_TARGET GLOBAL libconfig>=1.5)

add_library(parzen_experiment STATIC
  syntax.c design.c experiment.c estimate.c report.c resolved.c folder.c watch.c)
target_link_libraries(parzen_experiment PUBLIC parzen_page parzen_model parzen_image PRIVATE PkgConfig::LIBCONFIG)
