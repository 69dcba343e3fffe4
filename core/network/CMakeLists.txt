# Also a project of its own, for a server that has LibTorch or a PyTorch wheel and nothing else:
#   cmake -S core/network -B build -DAPN_TORCH_ROOT=<the folder that holds lib/ and include/>
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    project(apnscope_network LANGUAGES CXX)
    set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
    add_subdirectory(../domain domain)
endif()

include(LibTorch.cmake)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(apn_network STATIC
    backbone_summary.cpp
    cpu/convolution.cpp
    cpu/cores.cpp
    cpu/dinov2.cpp
    cpu/packed_matrix.cpp
    cpu/resnet.cpp
    detail/backbone.cpp
    detail/captured_graph.cpp
    detail/class_fitting.cpp
    detail/dinov2.cpp
    detail/head_fitting.cpp
    detail/head_layer.cpp
    detail/input_layer.cpp
    detail/part_loss.cpp
    detail/resnet.cpp
    detail/tensor_runner.cpp
    detail/tunable_resnet.cpp
    detail/tuning_loss.cpp
    device.cpp
    dinov2_layout.cpp
    fine_tuner.cpp
    folded_weights.cpp
    head_trainer.cpp
    network.cpp
    precision_trial.cpp
    reference_fitting.cpp
    resnet_layout.cpp
    tensor_survey.cpp
)
target_link_libraries(apn_network PUBLIC apn_domain PRIVATE apn_libtorch OpenMP::OpenMP_CXX)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_sources(apn_network PRIVATE cpu/avx2_kernels.cpp cpu/avx512_kernels.cpp)
    set(kernel_options -O3 -mfma -ffp-contract=fast)
    set_source_files_properties(cpu/avx2_kernels.cpp PROPERTIES COMPILE_OPTIONS "${kernel_options};-mavx2")
    set_source_files_properties(cpu/avx512_kernels.cpp PROPERTIES COMPILE_OPTIONS "${kernel_options};-mavx512f")
endif()
