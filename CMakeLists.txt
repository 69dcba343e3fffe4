cmake_minimum_required(VERSION 3.28)
project(apnscope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# With the scan on, ccache caches nothing and clang-tidy cannot read the compile commands.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Qt6 6.9 REQUIRED COMPONENTS Core Network PrintSupport Svg Widgets)
find_package(OpenCV 4.12 REQUIRED COMPONENTS core imgcodecs imgproc)
find_package(nlohmann_json REQUIRED)
include(packaging/QCustomPlot.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)

add_subdirectory(core/domain)
add_subdirectory(core/network)
add_subdirectory(core/pipeline)
add_subdirectory(core/reporting)
add_subdirectory(resources)
add_subdirectory(ui/figures)
add_subdirectory(ui/exporting)
add_subdirectory(ui/state)
add_subdirectory(ui/widgets)
add_subdirectory(app)
add_subdirectory(packaging)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
