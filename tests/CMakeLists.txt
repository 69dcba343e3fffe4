find_package(Qt6 6.12 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)

add_library(apn_test_support STATIC
    app/desk.cpp
    app/program.cpp
    support/fake_archive_server.cpp
    support/fake_hub.cpp
    support/held_file.cpp
    support/test_files.cpp
    support/toy_dataset.cpp
    support/toy_model.cpp
    ui/window_fixture.cpp
)
target_link_libraries(apn_test_support PUBLIC apn_widgets Qt6::Network Qt6::Test PRIVATE "${MATIO_LIBRARY}")

set(APN_SHARED_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH "Research data for the optional tests")

# Listed one by one: with a glob, ninja always has work to do, and ./dev run is never silent.
foreach(test IN ITEMS
    app/commands app/default_model app/faults app/figures app/kept_work app/review_commands app/run_commands
    app/seen_images app/surroundings
    architecture/layers
    domain/browsing domain/crop domain/explanation domain/intervals domain/metrics domain/new_class domain/recalibration
    formats/released_files
    network/dinov2 network/kernels network/network
    pipeline/archive_download pipeline/attribute_table pipeline/backbone_source pipeline/checkpoint_import pipeline/cub
    pipeline/datasets pipeline/image_forms pipeline/images pipeline/model_file pipeline/overlay pipeline/own_training
    pipeline/reasons pipeline/scoring pipeline/table_labels pipeline/tables pipeline/training pipeline/weights_file
    reporting/documents
    ui/access ui/attributes ui/browser ui/exporting ui/first_start ui/heatmaps ui/honest_figures ui/kept_workspace
    ui/linked_plots ui/mishaps ui/models ui/opening ui/reviews ui/threshold ui/workspace
)
    cmake_path(GET test PARENT_PATH folder)
    cmake_path(GET test FILENAME name)
    add_executable(test_${name} ${folder}/test_${name}.cpp)
    target_link_libraries(test_${name} PRIVATE apn_test_support)
    add_test(NAME ${test} COMMAND test_${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${test} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;APN_SHARED_DATA=${APN_SHARED_DATA}")
endforeach()
add_dependencies(apn_test_support apnscope)

add_executable(benchmark_browser benchmarks/browser.cpp)
target_link_libraries(benchmark_browser PRIVATE apn_test_support)

add_executable(benchmark_window benchmarks/window.cpp)
target_link_libraries(benchmark_window PRIVATE apn_test_support)

add_executable(random_actions ui/random_actions.cpp)
target_link_libraries(random_actions PRIVATE apn_test_support)

add_executable(screenshots ui/screenshots.cpp)
target_compile_definitions(screenshots PRIVATE APN_VERSION="${PROJECT_VERSION}")
target_link_libraries(screenshots PRIVATE apn_test_support)

add_executable(benchmark_scorer benchmarks/scorer.cpp)
target_link_libraries(benchmark_scorer PRIVATE apn_pipeline)

add_subdirectory(gpu)

add_executable(check_tuning_steps checks/tuning_steps.cpp)
target_link_libraries(check_tuning_steps PRIVATE apn_pipeline)

# fuzz/run.sh builds these with libFuzzer. They are compiled here so that they keep compiling, and get linted.
add_library(apn_fuzz_targets OBJECT fuzz/fuzz_checkpoint.cpp fuzz/fuzz_safetensors.cpp fuzz/fuzz_table.cpp)
target_link_libraries(apn_fuzz_targets PRIVATE apn_pipeline)
set_target_properties(check_tuning_steps apn_fuzz_targets PROPERTIES AUTOMOC OFF)
