include(WithoutQt.cmake)

find_package(LibArchive REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(MATIO_LIBRARY matio REQUIRED)

apn_start_from(apn_core_headers)
apn_folder(core/files PUBLIC apn_model apn_network_graph Qt6::Network nlohmann_json::nlohmann_json
    PRIVATE opencv_imgcodecs opencv_imgproc)
apn_folder(core/weights PUBLIC apn_files)
apn_folder(core/model_files PUBLIC apn_network_fitting apn_weights)
apn_folder(core/datasets PUBLIC apn_files apn_sets PRIVATE LibArchive::LibArchive "${MATIO_LIBRARY}")
apn_folder(core/layouts PUBLIC apn_datasets)
apn_folder(core/runs PUBLIC apn_layouts apn_model_files apn_scoring PRIVATE SQLite3::SQLite3)
apn_folder(core/training PUBLIC apn_runs)
apn_folder(core/reporting PUBLIC apn_runs)
