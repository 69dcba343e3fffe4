# Builds QCustomPlot from the two source files that packaging/get-qcustomplot.sh fetches.

set(APN_QCUSTOMPLOT_DIR "" CACHE PATH "The folder that holds qcustomplot.h and qcustomplot.cpp")
if(NOT EXISTS "${APN_QCUSTOMPLOT_DIR}/qcustomplot.cpp")
    message(FATAL_ERROR "Run packaging/get-qcustomplot.sh FOLDER, and set APN_QCUSTOMPLOT_DIR to that folder.")
endif()

add_library(qcustomplot STATIC "${APN_QCUSTOMPLOT_DIR}/qcustomplot.cpp" "${APN_QCUSTOMPLOT_DIR}/qcustomplot.h")
set_target_properties(qcustomplot PROPERTIES AUTOMOC ON EXPORT_COMPILE_COMMANDS OFF COMPILE_WARNING_AS_ERROR OFF)
target_compile_options(qcustomplot PRIVATE -w)
target_include_directories(qcustomplot SYSTEM PUBLIC "${APN_QCUSTOMPLOT_DIR}")
target_link_libraries(qcustomplot PUBLIC Qt6::PrintSupport Qt6::Widgets)
