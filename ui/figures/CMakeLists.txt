find_path(HARFBUZZ_INCLUDE_DIR hb-subset.h PATH_SUFFIXES harfbuzz REQUIRED)
find_library(HARFBUZZ harfbuzz REQUIRED)
find_library(HARFBUZZ_SUBSET harfbuzz-subset REQUIRED)

add_library(apn_figures STATIC
    cdf_plot.cpp
    colour_bar.cpp
    colours.cpp
    curve_plot.cpp
    deletion_plot.cpp
    drawing_file.cpp
    heatmap_painting.cpp
    heatmap_scene.cpp
    page.cpp
    panel_page.cpp
    photo.cpp
    plot_page.cpp
    reliability_plot.cpp
    signed_map.cpp
    svg_font.cpp
    themed_plot.cpp
    training_plot.cpp
)
set_target_properties(apn_figures PROPERTIES AUTOMOC ON)
target_include_directories(apn_figures SYSTEM PRIVATE "${HARFBUZZ_INCLUDE_DIR}")
target_link_libraries(apn_figures PUBLIC apn_pipeline qcustomplot PRIVATE Qt6::Svg "${HARFBUZZ_SUBSET}" "${HARFBUZZ}")
