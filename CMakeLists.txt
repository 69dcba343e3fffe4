cmake_minimum_required(VERSION 3.28)
project(apnscope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# With the scan on, ccache caches nothing and clang-tidy cannot read the compile commands.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Qt6 6.9 REQUIRED COMPONENTS Core PrintSupport Svg Widgets)
find_package(OpenCV 4.12 REQUIRED COMPONENTS core imgproc)
find_package(nlohmann_json REQUIRED)
include(cmake/Folders.cmake)
include(cmake/QCustomPlot.cmake)
include(cmake/Vips.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)

set(common algorithm cmath format functional future map numeric random ranges set unordered_map
    QCoreApplication QCryptographicHash QDir QJsonArray QJsonDocument QJsonObject QProcess QRegularExpression QSettings
    QThreadPool QTimer)
apn_precompile(apn_core_headers Qt6::Core ${common})
apn_precompile(apn_widget_headers Qt6::Widgets ${common} QApplication QBoxLayout QComboBox QDialog QHeaderView QLabel
    QLineEdit QMenu QPainter QPushButton QStyledItemDelegate QTableView QToolButton)

add_subdirectory(core)
add_subdirectory(resources)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)

option(BUILD_TESTING "Build the tests" ON)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
