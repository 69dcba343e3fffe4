find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)

add_executable(apnscope
    command_line.cpp
    console.cpp
    describe_command.cpp
    evaluate_command.cpp
    evaluation_output.cpp
    explain_command.cpp
    explanation_output.cpp
    export_command.cpp
    figure_commands.cpp
    figure_options.cpp
    main.cpp
    merge_command.cpp
    review_output.cpp
    score_command.cpp
    stop_signals.cpp
    window_command.cpp
)
set_target_properties(apnscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(apnscope PRIVATE APN_VERSION="${PROJECT_VERSION}")
target_link_libraries(apnscope PRIVATE apn_widgets CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json)
add_subdirectory(models)
