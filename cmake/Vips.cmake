# libvips, as the target apn_vips. Its pkg-config file would need the development files of all its codecs.

add_library(apn_vips INTERFACE)
foreach(header IN ITEMS vips/vips8 glib.h glibconfig.h)
    string(MAKE_C_IDENTIFIER "APN_INCLUDE_${header}" found)
    find_path(${found} ${header} PATH_SUFFIXES glib-2.0 lib/glib-2.0/include REQUIRED)
    target_include_directories(apn_vips SYSTEM INTERFACE "${${found}}")
endforeach()
foreach(library IN ITEMS vips-cpp vips gobject-2.0 glib-2.0)
    find_library(APN_LIBRARY_${library} ${library} REQUIRED)
    target_link_libraries(apn_vips INTERFACE "${APN_LIBRARY_${library}}")
endforeach()
