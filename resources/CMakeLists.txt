add_library(apn_resources OBJECT resources.qrc)
set_target_properties(apn_resources PROPERTIES AUTORCC ON AUTORCC_OPTIONS --no-compress)
# The object registers itself when the program starts. Nothing refers to it, so in an archive it would be dropped.
target_link_libraries(apn_resources PUBLIC Qt6::Core INTERFACE $<TARGET_OBJECTS:apn_resources>)

# For Help > Manual, in the checkout's layout, so that the links between the pages hold.
file(GLOB manual RELATIVE "${APN_ROOT}"
    ../*.md ../LICENSE ../CITATION.cff ../docs/*.md ../docs/images/*.png ../packaging/licences/* samples/README.md)
list(TRANSFORM manual REPLACE ".+" "<file alias='\\0'>${APN_ROOT}/\\0</file>")
list(JOIN manual "\n" manual)
file(CONFIGURE OUTPUT manual.qrc CONTENT "<RCC><qresource>\n${manual}\n</qresource></RCC>\n")
target_sources(apn_resources PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/manual.qrc")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${APN_ROOT}/docs" "${APN_ROOT}/docs/images")
