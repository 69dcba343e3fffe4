add_library(apn_exporting STATIC
    export_content.cpp
    export_file.cpp
    export_options.cpp
    export_sources.cpp
    gathered_scores.cpp
    panel_exports.cpp
    plot_exports.cpp
    report.cpp
    report_documents.cpp
    report_folder.cpp
)
target_link_libraries(apn_exporting PUBLIC apn_figures apn_reporting)
