# The folders that need only LibTorch. tests/gpu builds them alone, on a server that has nothing else.

include("${APN_ROOT}/cmake/LibTorch.cmake")
find_package(OpenMP REQUIRED COMPONENTS CXX)

apn_folder(core/base)
apn_folder(core/stats PUBLIC apn_base)
apn_folder(core/model PUBLIC apn_stats)
apn_folder(core/explain PUBLIC apn_model)
apn_folder(core/sets PUBLIC apn_explain)
apn_folder(core/network/graph PUBLIC apn_base PRIVATE apn_libtorch OpenMP::OpenMP_CXX)
apn_folder(core/network/cpu PUBLIC apn_network_graph PRIVATE OpenMP::OpenMP_CXX)
apn_folder(core/network/inference PUBLIC apn_explain apn_network_cpu PRIVATE apn_libtorch OpenMP::OpenMP_CXX)
apn_folder(core/network/fitting PUBLIC apn_network_inference PRIVATE apn_libtorch OpenMP::OpenMP_CXX)
apn_folder(core/embeddings PUBLIC apn_stats PRIVATE apn_network_cpu apn_libtorch OpenMP::OpenMP_CXX)
apn_folder(core/diagnosis PUBLIC apn_embeddings PRIVATE apn_network_graph apn_libtorch OpenMP::OpenMP_CXX)
apn_folder(core/scoring PUBLIC apn_explain apn_network_graph)

# Each instruction set's kernels are a unit of their own, or a processor without it would meet its instructions.
set_target_properties(apn_network_cpu PROPERTIES UNITY_BUILD OFF)
set(instruction_sets avx2 avx512)
set(instruction_flags -mavx2 -mavx512f)
foreach(name flag IN ZIP_LISTS instruction_sets instruction_flags)
    set(kernels "${APN_ROOT}/core/network/cpu/${name}_kernels.cpp")
    set_source_files_properties("${kernels}" PROPERTIES COMPILE_OPTIONS "-O3;-mfma;-ffp-contract=fast;${flag}")
    if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
        set_source_files_properties("${kernels}" PROPERTIES HEADER_FILE_ONLY ON)
    endif()
endforeach()
