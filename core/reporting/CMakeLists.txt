add_library(apn_reporting STATIC
    caveats.cpp
    comparison.cpp
    latex.cpp
    metric_tables.cpp
    model_card.cpp
    npy.cpp
    score_tables.cpp
    scored_input.cpp
    set_assembly.cpp
    table.cpp
)
target_link_libraries(apn_reporting PUBLIC apn_pipeline)
