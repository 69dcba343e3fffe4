# What ./dev install and ./dev package need beside the program's own packages. They make it in .dev/packaging.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - patchelf
  - rattler-build
