# Also a project of its own, for a server that has LibTorch or a PyTorch wheel and nothing else:
#   cmake -S core/network -B build -DAPN_TORCH_ROOT=<the folder that holds lib/ and include/>
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(apnscope_network LANGUAGES CXX)
    set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
    add_subdirectory(../domain domain)
endif()

include(LibTorch.cmake)

add_library(apn_network STATIC
    backbone_summary.cpp
    detail/backbone.cpp
    detail/convolution.cpp
    detail/dinov2.cpp
    detail/head_fitting.cpp
    detail/head_layer.cpp
    detail/input_layer.cpp
    detail/part_loss.cpp
    detail/resnet.cpp
    detail/tunable_resnet.cpp
    detail/tuning_loss.cpp
    device.cpp
    dinov2_layout.cpp
    fine_tuner.cpp
    head_trainer.cpp
    network.cpp
    reference_fitting.cpp
    resnet_layout.cpp
    tensor_survey.cpp
)
target_link_libraries(apn_network PUBLIC apn_domain PRIVATE apn_libtorch)
