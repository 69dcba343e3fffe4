find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)

apn_start_from(apn_core_headers)
apn_folder(app/output PUBLIC apn_reporting indicators::indicators)

apn_start_from(apn_widget_headers)
add_executable(apnscope)
apn_sources(apnscope "${CMAKE_CURRENT_SOURCE_DIR}")
set_target_properties(apnscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(apnscope PRIVATE APN_VERSION="${PROJECT_VERSION}")
target_link_libraries(apnscope PRIVATE apn_app_output apn_widgets_window CLI11::CLI11)
