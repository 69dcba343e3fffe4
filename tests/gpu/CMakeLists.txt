# Also a project of its own, which check.sh builds against an installed PyTorch.
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(apnscope_gpu_check LANGUAGES CXX)
    set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
    include(../../cmake/Folders.cmake)
    include(../../core/WithoutQt.cmake)
endif()

find_package(JPEG REQUIRED)
add_executable(check_network check_network.cpp inputs.cpp scoring.cpp training.cpp)
target_link_libraries(check_network PRIVATE apn_network_fitting apn_scoring apn_libtorch JPEG::JPEG)
