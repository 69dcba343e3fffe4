include(WithoutQt.cmake)

find_package(LibArchive REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)

find_package(onnxruntime CONFIG REQUIRED)
find_package(Protobuf CONFIG REQUIRED)

add_library(apn_onnx_fields STATIC)
protobuf_generate(TARGET apn_onnx_fields PROTOS network/onnx/onnx_fields.proto APPEND_PATH)
target_include_directories(apn_onnx_fields SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(apn_onnx_fields PUBLIC protobuf::libprotobuf-lite)
target_compile_options(apn_onnx_fields PRIVATE -w)
apn_folder(core/network/onnx PUBLIC apn_base PRIVATE apn_onnx_fields onnxruntime::onnxruntime)

apn_start_from(apn_core_headers)
apn_folder(core/files PUBLIC apn_model apn_network_graph Qt6::Network nlohmann_json::nlohmann_json
    PRIVATE opencv_imgcodecs opencv_imgproc)
apn_folder(core/weights PUBLIC apn_files)
apn_folder(core/model_files PUBLIC apn_network_fitting apn_network_onnx apn_weights)
apn_folder(core/datasets PUBLIC apn_files apn_sets PRIVATE LibArchive::LibArchive "${MATIO_LIBRARY}")
apn_folder(core/layouts PUBLIC apn_datasets)
apn_folder(core/predictions PUBLIC apn_layouts)
apn_folder(core/runs PUBLIC apn_predictions apn_model_files apn_scoring PRIVATE SQLite3::SQLite3)
apn_folder(core/training PUBLIC apn_runs)
apn_folder(core/importing PUBLIC apn_training)
apn_folder(core/editing PUBLIC apn_training)
apn_folder(core/reporting PUBLIC apn_runs)
