# ./dev package builds this. `torch` is cpu or cuda130: see variants.yaml.
package:
  name: apnscope
  version: 0.1.0

source:
  - path: ../..
  - path: ../../.dev/qcustomplot
    target_directory: qcustomplot
    use_gitignore: false

build:
  number: 0
  string: ${{ torch }}_h${{ hash }}_0
  variant:
    # Without a GPU, the small build is the one to get by default.
    down_prioritize_variant: ${{ 0 if torch == "cpu" else 1 }}
  script:
    - >-
      cmake -G Ninja -S . -B build ${CMAKE_ARGS} -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Release
      "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
      "-DCMAKE_INSTALL_PREFIX=$PREFIX" "-DCMAKE_PREFIX_PATH=$PREFIX" "-DAPN_QCUSTOMPLOT_DIR=$SRC_DIR/qcustomplot"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - ccache
    - cmake
    - libprotobuf
    - ninja
  host:
    - cli11
    - glib
    - harfbuzz
    - indicators
    - libarchive
    - libcurl
    - libgl-devel
    - libjpeg-turbo
    - libjxl
    - libmatio 1.5.*
    - libopencv 4.13.* headless*
    - libprotobuf
    - libsqlite
    - libtiff
    - libtorch 2.10.* ${{ torch }}_mkl*
    - libvips 8.18.*
    - llvm-openmp
    - nlohmann_json
    - onnxruntime-cpp 1.24.* *cpu
    - qt6-main 6.12.*
    - if: torch != "cpu"
      then:
        - cuda-cudart-dev
        - cuda-crt-dev_linux-64
  run:
    - libheif
    - libopencv * headless*
    - libtorch * ${{ torch }}_mkl*

tests:
  - script:
      - apnscope --version
  - package_contents:
      bin: [apnscope, apnscope-slurm-score]
      files:
        - share/applications/apnscope.desktop
        - share/man/man1/apnscope.1

about:
  summary: See how sure an image classifier is, and why
  license: GPL-3.0-or-later
  license_file:
    - LICENSE
    - packaging/licences/
