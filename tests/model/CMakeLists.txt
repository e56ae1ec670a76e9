add_executable(predict_timer ${PROJECT_SOURCE_DIR}/bench/predict_timer.c)
target_link_libraries(predict_timer PRIVATE parzen_model)
