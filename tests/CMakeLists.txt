find_package(Qt6 6.12 REQUIRED COMPONENTS Network Test)
set(APN_SHARED_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH "Research data for the optional tests")

add_library(apn_test_main STATIC support/test_main.cpp)
target_link_libraries(apn_test_main PUBLIC apn_base Qt6::Test)

add_library(apn_test_files STATIC
    support/fake_archive_server.cpp
    support/fake_hub.cpp
    support/fake_server.cpp
    support/held_file.cpp
    support/test_files.cpp
    support/toy_dataset.cpp
    support/toy_model.cpp
)
target_link_libraries(apn_test_files PUBLIC apn_weights Qt6::Gui Qt6::Network Qt6::Test PRIVATE "${MATIO_LIBRARY}")

add_library(apn_test_program STATIC support/desk.cpp support/program.cpp)
target_link_libraries(apn_test_program PUBLIC apn_test_files apn_model_files)

add_library(apn_test_window STATIC support/window_fixture.cpp)
target_link_libraries(apn_test_window PUBLIC apn_test_files apn_widgets_window)
set_target_properties(apn_test_files apn_test_program PROPERTIES UNITY_BUILD ${APN_UNITY})

add_custom_target(tests)
add_dependencies(tests apnscope)
add_custom_target(headers) # what moc and protoc write, which clang-tidy needs
add_dependencies(headers apn_onnx_fields)

# One program for the folder, and a ctest entry for each of its files. The other arguments are its libraries.
function(apn_tests folder)
    cmake_path(GET folder FILENAME name)
    add_executable(test_${name})
    apn_sources(test_${name} "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
    set_target_properties(test_${name} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
    target_link_libraries(test_${name} PRIVATE apn_test_main ${ARGN})
    add_dependencies(tests test_${name})
    add_dependencies(headers test_${name}_autogen)
    file(GLOB files RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "${folder}/test_*.cpp")
    list(TRANSFORM files REPLACE "^test_(.*).cpp$" "\\1")
    foreach(file IN LISTS files)
        add_test(NAME ${folder}/${file} COMMAND test_${name} ${file} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
        set_tests_properties(${folder}/${file} PROPERTIES
            ENVIRONMENT "QT_QPA_PLATFORM=offscreen;APN_SHARED_DATA=${APN_SHARED_DATA}")
    endforeach()
endfunction()

# ctest starts them in this order, so the longest come first.
apn_start_from(apn_core_headers)
apn_tests(core/sets apn_sets)
apn_start_from(apn_widget_headers)
apn_tests(app apn_test_program apn_test_window)
apn_tests(ui apn_test_program apn_test_window)
apn_tests(formats apn_test_program apn_test_window)
apn_start_from(apn_core_headers)
apn_tests(architecture apn_test_files)
apn_tests(core/base)
apn_tests(core/explain apn_explain)
apn_tests(core/embeddings apn_test_files apn_embeddings apn_images)
apn_tests(core/diagnosis apn_test_files apn_diagnosis)
apn_tests(core/network apn_test_files apn_training)
apn_tests(core/images apn_test_files apn_datasets apn_drawing apn_vips "${JXL_LIBRARY}")
apn_tests(core/weights apn_test_files apn_model_files)
foreach(folder IN ITEMS model_files layouts predictions runs training importing reporting comparing)
    apn_tests(core/${folder} apn_test_files apn_${folder})
endforeach()
apn_tests(core/editing apn_test_files apn_editing)
apn_tests(core/datasets apn_test_files apn_training)

# What follows is built by ./dev build, and not needed for the tests.

foreach(benchmark IN ITEMS limits scorer window)
    add_executable(benchmark_${benchmark} benchmarks/${benchmark}.cpp)
    target_link_libraries(benchmark_${benchmark} PRIVATE apn_test_program apn_test_window)
endforeach()

foreach(tool IN ITEMS random_actions screenshots)
    add_executable(${tool} tools/${tool}.cpp)
    target_link_libraries(${tool} PRIVATE apn_test_window)
endforeach()
target_compile_definitions(screenshots PRIVATE APN_VERSION="${PROJECT_VERSION}")

add_subdirectory(gpu)

add_executable(check_tuning_steps checks/tuning_steps.cpp)
target_link_libraries(check_tuning_steps PRIVATE apn_training)
add_executable(check_rivals checks/rivals.cpp)
target_link_libraries(check_rivals PRIVATE apn_network_rivals apn_weights)

# fuzz/run.sh builds these with libFuzzer. They are compiled here so that they keep compiling, and get linted.
add_library(apn_fuzz_targets OBJECT)
apn_sources(apn_fuzz_targets "${CMAKE_CURRENT_SOURCE_DIR}/fuzz")
set_target_properties(apn_fuzz_targets PROPERTIES UNITY_BUILD OFF)
target_link_libraries(apn_fuzz_targets PRIVATE apn_importing)
