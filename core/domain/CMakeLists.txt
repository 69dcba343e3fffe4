add_library(apn_domain STATIC
    analysis.cpp
    audit.cpp
    bootstrap.cpp
    calibration.cpp
    catalogue.cpp
    class_evidence.cpp
    class_sets.cpp
    classification.cpp
    crop.cpp
    curves.cpp
    deletion.cpp
    error.cpp
    evaluation.cpp
    explanation.cpp
    filter.cpp
    heatmap.cpp
    image_record.cpp
    intervals.cpp
    listing.cpp
    metrics.cpp
    model.cpp
    names.cpp
    new_class.cpp
    parts.cpp
    recalibration.cpp
    reference.cpp
    regression.cpp
    score_comparison.cpp
    score_kinds.cpp
    scores.cpp
    separation.cpp
    smooth_ece.cpp
    threshold.cpp
    trials.cpp
    what_if.cpp
)
cmake_path(SET source_root NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../..")
target_include_directories(apn_domain PUBLIC "${source_root}")
target_compile_features(apn_domain PUBLIC cxx_std_20)
