add_library(apn_domain STATIC
    analysis.cpp
    bootstrap.cpp
    calibration.cpp
    catalogue.cpp
    classification.cpp
    crop.cpp
    curves.cpp
    error.cpp
    evaluation.cpp
    explanation.cpp
    filter.cpp
    heatmap.cpp
    listing.cpp
    metrics.cpp
    names.cpp
    new_class.cpp
    scores.cpp
    separation.cpp
    threshold.cpp
)
cmake_path(SET source_root NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../..")
target_include_directories(apn_domain PUBLIC "${source_root}")
target_compile_features(apn_domain PUBLIC cxx_std_20)
