find_path(MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)

add_library(apn_pipeline STATIC
    datasets/cub.cpp
    datasets/list_file.cpp
    datasets/xlsa_split.cpp
    explaining/explainer.cpp
    explaining/overlay.cpp
    files/file_io.cpp
    images/decode.cpp
    images/exif.cpp
    images/image_files.cpp
    models/backbone_source.cpp
    models/hub_cache.cpp
    models/hub_client.cpp
    models/model_file.cpp
    models/safetensors.cpp
    training/training.cpp
    training/training_plan.cpp
)
target_include_directories(apn_pipeline SYSTEM PRIVATE "${MATIO_INCLUDE_DIR}")
target_link_libraries(apn_pipeline
    PUBLIC apn_network Qt6::Core
    PRIVATE "${MATIO_LIBRARY}" nlohmann_json::nlohmann_json opencv_imgcodecs opencv_imgproc Qt6::Network
)
