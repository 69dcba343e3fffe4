# What `cmake --install` puts into a prefix. ./dev install and the conda recipe both go through it.

set(describe "${CMAKE_CURRENT_BINARY_DIR}/describe")
foreach(form IN ITEMS man bash zsh fish)
    add_custom_command(OUTPUT "${describe}.${form}" COMMAND apnscope describe ${form} > "${describe}.${form}" DEPENDS apnscope)
    list(APPEND descriptions "${describe}.${form}")
endforeach()
add_custom_target(installable ALL DEPENDS ${descriptions})

install(TARGETS apnscope DESTINATION bin)
install(PROGRAMS slurm-score.sh DESTINATION bin RENAME apnscope-slurm-score)
install(FILES "${describe}.man" DESTINATION share/man/man1 RENAME apnscope.1)
install(FILES "${describe}.bash" DESTINATION share/bash-completion/completions RENAME apnscope)
install(FILES "${describe}.zsh" DESTINATION share/zsh/site-functions RENAME _apnscope)
install(FILES "${describe}.fish" DESTINATION share/fish/vendor_completions.d RENAME apnscope.fish)

# A desktop's PATH seldom has the prefix, so the entry names the program in full. It claims no image type: on a
# desktop with no viewer chosen, that could make it the program for every photograph.
install(CODE "
    cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE program)
    cmake_path(APPEND program bin apnscope)
    configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/desktop/apnscope.desktop.in]] [[${CMAKE_CURRENT_BINARY_DIR}/apnscope.desktop]] @ONLY)
")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/apnscope.desktop" DESTINATION share/applications)
install(FILES desktop/apnscope.xml DESTINATION share/mime/packages)
install(FILES desktop/org.apnscope.apnscope.metainfo.xml DESTINATION share/metainfo)
install(FILES ../resources/icon.svg DESTINATION share/icons/hicolor/scalable/apps RENAME apnscope.svg)

# In the checkout's layout, so that the links between the pages hold.
set(manual share/doc/apnscope)
install(FILES ../README.md ../CHANGELOG.md ../CITATION.cff ../CONTRIBUTING.md ../LICENSE DESTINATION ${manual})
install(DIRECTORY ../docs DESTINATION ${manual} PATTERN "*.sh" EXCLUDE)
install(DIRECTORY licences DESTINATION ${manual}/packaging)
install(FILES ../resources/samples/README.md DESTINATION ${manual}/resources/samples)
