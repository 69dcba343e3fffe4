add_library(apn_state STATIC
    attribute_table_model.cpp
    browse_state.cpp
    browser_model.cpp
    class_draft.cpp
    class_table_model.cpp
    contribution_model.cpp
    engine.cpp
    export_draft.cpp
    exports.cpp
    filter_text.cpp
    heatmap_state.cpp
    image_sequence.cpp
    inspector.cpp
    latest_task.cpp
    library.cpp
    metrics_state.cpp
    metrics_table_model.cpp
    model_shelf.cpp
    recent_files.cpp
    remaking.cpp
    report_table_model.cpp
    samples.cpp
    score_reviews.cpp
    selection.cpp
    selection_commands.cpp
    tag_store.cpp
    task_runner.cpp
    threshold_state.cpp
    thumbnails.cpp
    training_session.cpp
    what_if_state.cpp
    workspace.cpp
    workspace_file.cpp
    workspace_keeper.cpp
)
set_target_properties(apn_state PROPERTIES AUTOMOC ON)
target_link_libraries(apn_state PUBLIC apn_exporting apn_resources PRIVATE nlohmann_json::nlohmann_json)
