find_package(SQLite3 REQUIRED)
find_path(MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)

add_library(apn_pipeline STATIC
    checkpoints/checkpoint_import.cpp
    checkpoints/import_calibration.cpp
    checkpoints/pickle.cpp
    checkpoints/published_weights.cpp
    checkpoints/state_dict.cpp
    checkpoints/weights_file.cpp
    checkpoints/zip_archive.cpp
    datasets/archive_download.cpp
    datasets/attribute_table.cpp
    datasets/attribute_table_header.cpp
    datasets/awa2.cpp
    datasets/cub.cpp
    datasets/dataset.cpp
    datasets/described_dataset.cpp
    datasets/list_file.cpp
    datasets/mat_file.cpp
    datasets/name_matching.cpp
    datasets/open_dataset.cpp
    datasets/own_images.cpp
    datasets/part_points.cpp
    datasets/sun.cpp
    datasets/xlsa_split.cpp
    explaining/explainer.cpp
    explaining/overlay.cpp
    files/csv.cpp
    files/csv_records.cpp
    files/file_io.cpp
    files/file_lock.cpp
    files/http.cpp
    files/mapped_file.cpp
    images/decode.cpp
    images/fingerprints.cpp
    images/image_files.cpp
    images/tiff_tags.cpp
    models/backbone_source.cpp
    models/calibration_json.cpp
    models/hub_cache.cpp
    models/hub_client.cpp
    models/model_file.cpp
    models/model_hash.cpp
    models/presets.cpp
    models/safetensors.cpp
    models/stored_tensor.cpp
    process.cpp
    runs/database.cpp
    runs/prediction_table.cpp
    runs/run_blobs.cpp
    runs/run_cache.cpp
    runs/run_details.cpp
    runs/run_exposure.cpp
    runs/run_file.cpp
    runs/score_export.cpp
    runs/score_source.cpp
    runs/scoring.cpp
    runs/scoring_batch.cpp
    runs/set_loading.cpp
    runs/shard.cpp
    runs/table_labels.cpp
    runs/two_class_scores.cpp
    training/attribute_groups.cpp
    training/calibrating.cpp
    training/examples.cpp
    training/fine_tuning.cpp
    training/head_training.cpp
    training/image_roles.cpp
    training/own_calibration.cpp
    training/stand_ins.cpp
    training/training.cpp
    training/training_plan.cpp
    training/training_setup.cpp
    training/training_state.cpp
    training/tuning_recipe.cpp
)
target_include_directories(apn_pipeline SYSTEM PRIVATE "${MATIO_INCLUDE_DIR}")
target_link_libraries(apn_pipeline
    PUBLIC apn_network Qt6::Core
    PRIVATE "${MATIO_LIBRARY}" nlohmann_json::nlohmann_json opencv_imgcodecs opencv_imgproc Qt6::Network SQLite3::SQLite3
)
