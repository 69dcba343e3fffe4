add_library(apn_resources OBJECT resources.qrc)
set_target_properties(apn_resources PROPERTIES AUTORCC ON AUTORCC_OPTIONS --no-compress)
# The object registers itself when the program starts. Nothing refers to it, so in an archive it would be dropped.
target_link_libraries(apn_resources PUBLIC Qt6::Core INTERFACE $<TARGET_OBJECTS:apn_resources>)
