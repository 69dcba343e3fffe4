add_library(apn_domain STATIC
    calibration.cpp
    classification.cpp
    crop.cpp
    error.cpp
    explanation.cpp
    heatmap.cpp
    names.cpp
    threshold.cpp
)
cmake_path(SET source_root NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../..")
target_include_directories(apn_domain PUBLIC "${source_root}")
target_compile_features(apn_domain PUBLIC cxx_std_20)
