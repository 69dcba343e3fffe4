add_library(apn_figures STATIC
    cdf_plot.cpp
    colours.cpp
    curve_plot.cpp
    heatmap_painting.cpp
    heatmap_scene.cpp
    photo.cpp
    reliability_plot.cpp
    themed_plot.cpp
)
set_target_properties(apn_figures PROPERTIES AUTOMOC ON)
target_link_libraries(apn_figures PUBLIC apn_pipeline qcustomplot)
