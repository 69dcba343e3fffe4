add_library(apn_state STATIC
    attribute_table_model.cpp
    engine.cpp
    heatmap_state.cpp
    image_sequence.cpp
    inspector.cpp
    recent_files.cpp
    samples.cpp
    threshold_state.cpp
    workspace.cpp
)
set_target_properties(apn_state PROPERTIES AUTOMOC ON)
target_link_libraries(apn_state PUBLIC apn_figures apn_resources)
