# Defines the target apn_libtorch from the LibTorch in APN_TORCH_ROOT, or else in CMAKE_PREFIX_PATH.
#
# find_package(Torch) is avoided: it can pick a system copy over the named one, and a CUDA build of it asks for
# the CUDA toolkit, which code that only calls ATen does not need.

set(APN_TORCH_ROOT "" CACHE PATH "The folder that holds LibTorch's lib/ and include/")
if(APN_TORCH_ROOT)
    set(torch_roots "${APN_TORCH_ROOT}")
else()
    set(torch_roots ${CMAKE_PREFIX_PATH})
endif()

find_path(APN_TORCH_INCLUDE ATen/ATen.h PATHS ${torch_roots} PATH_SUFFIXES include NO_DEFAULT_PATH NO_CACHE REQUIRED)
add_library(apn_libtorch INTERFACE IMPORTED GLOBAL)
target_include_directories(apn_libtorch INTERFACE "${APN_TORCH_INCLUDE}" "${APN_TORCH_INCLUDE}/torch/csrc/api/include")

foreach(name IN ITEMS torch_cpu c10)
    find_library(APN_${name} ${name} PATHS ${torch_roots} PATH_SUFFIXES lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
    target_link_libraries(apn_libtorch INTERFACE "${APN_${name}}")
endforeach()

find_library(APN_torch_cuda torch_cuda PATHS ${torch_roots} PATH_SUFFIXES lib NO_DEFAULT_PATH NO_CACHE)
if(APN_torch_cuda)
    # It registers its kernels when loaded and no symbol of it is used, so --as-needed would drop it.
    target_link_libraries(apn_libtorch INTERFACE "-Wl,--push-state,--no-as-needed,${APN_torch_cuda},--pop-state")

    # CUDA graphs alone need CUDA's headers: those of a conda environment, of a wheel's packages or of a toolkit.
    file(GLOB cuda_headers "${APN_TORCH_INCLUDE}/../targets/*/include" "${APN_TORCH_INCLUDE}/../../nvidia/*/include")
    list(APPEND cuda_headers "$ENV{CUDA_HOME}/include" /usr/local/cuda/include)
    find_path(APN_CUDA_RUNTIME cuda_runtime_api.h PATHS ${cuda_headers} NO_DEFAULT_PATH NO_CACHE)
    find_path(APN_CUDA_CRT crt/host_defines.h PATHS ${cuda_headers} NO_DEFAULT_PATH NO_CACHE)
    if(APN_CUDA_RUNTIME AND APN_CUDA_CRT)
        find_library(APN_c10_cuda c10_cuda PATHS ${torch_roots} PATH_SUFFIXES lib NO_DEFAULT_PATH NO_CACHE REQUIRED)
        target_include_directories(apn_libtorch INTERFACE "${APN_CUDA_RUNTIME}" "${APN_CUDA_CRT}")
        target_compile_definitions(apn_libtorch INTERFACE APN_CUDA_GRAPHS)
        target_link_libraries(apn_libtorch INTERFACE "${APN_c10_cuda}")
    else()
        message(WARNING "CUDA's headers were not found, so single images run without a CUDA graph.")
    endif()
endif()
