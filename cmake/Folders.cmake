# Each source folder is a library, named after its path: core/network/cpu is apn_network_cpu.

option(APN_UNITY "Compile each folder as one unit, from precompiled headers" ON)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH APN_ROOT)

# apn_precompile(NAME LIBRARY HEADER...): compiles the headers once, for apn_start_from(NAME).
function(apn_precompile name library)
    if(APN_UNITY)
        file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
        add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
        target_link_libraries(${name} PRIVATE ${library})
        list(TRANSFORM ARGN REPLACE ".+" "<\\0>")
        target_precompile_headers(${name} PRIVATE ${ARGN})
    endif()
endfunction()

# The folders that follow, in this CMake file, start from those headers.
macro(apn_start_from name)
    if(APN_UNITY)
        set(APN_PRECOMPILED ${name})
    endif()
endmacro()

# Gives the target the folder's sources. A new file changes the folder's time, and so CMake runs again. (With
# CONFIGURE_DEPENDS, ninja would always have work to do, and ./dev run would never be silent.)
function(apn_sources target folder)
    file(GLOB sources "${folder}/*.cpp" "${folder}/*.h")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}")
    target_sources(${target} PRIVATE ${sources})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${APN_UNITY} UNITY_BUILD_BATCH_SIZE 0)
    # It takes each file of a unit for a header, whose private types would differ between its users.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:$<$<BOOL:${APN_UNITY}>:-Wno-subobject-linkage>>)
    if(APN_PRECOMPILED)
        target_precompile_headers(${target} REUSE_FROM ${APN_PRECOMPILED})
    endif()
endfunction()

# apn_folder(PATH [PUBLIC LIBRARY...] [PRIVATE LIBRARY...])
function(apn_folder path)
    string(REGEX REPLACE "^(core|ui)/" "" name "${path}")
    string(MAKE_C_IDENTIFIER "apn_${name}" target)
    add_library(${target} STATIC)
    apn_sources(${target} "${APN_ROOT}/${path}")
    target_include_directories(${target} PUBLIC "${APN_ROOT}")
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_link_libraries(${target} ${ARGN})
endfunction()
