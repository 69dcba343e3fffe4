add_library(apn_widgets STATIC
    attribute_delegate.cpp
    attribute_panel.cpp
    banner.cpp
    elided_label.cpp
    engine_banner.cpp
    error_rates.cpp
    heatmap_panel.cpp
    heatmap_strip.cpp
    main_window.cpp
    navigation_toolbar.cpp
    open_menu.cpp
    overlay_controls.cpp
    photo_caption.cpp
    photo_view.cpp
    reliability_panel.cpp
    slider.cpp
    status_bar.cpp
    threshold_control.cpp
    threshold_panel.cpp
    verdict_panel.cpp
)
set_target_properties(apn_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(apn_widgets PUBLIC apn_state Qt6::Widgets)
