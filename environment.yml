# What building and running APN Scope needs. ./dev makes this environment in .dev/env and adds the
# LibTorch build that suits the machine (CPU or CUDA).
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache
  - cli11
  - cmake
  - glib
  - gxx=14
  - harfbuzz
  - indicators
  - libarchive
  - libcurl
  - libgl-devel
  - libheif
  - libjpeg-turbo
  - libjxl
  - libmatio=1.5
  - libopencv=4.13=headless*
  - libprotobuf
  - libsqlite
  - libtiff
  - libvips=8.18
  - ninja>=1.12
  - nlohmann_json
  - onnxruntime-cpp=1.24=*cpu
  - qt6-main=6.12
