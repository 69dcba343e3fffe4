# What the tests need beside the program's own packages. ./dev test makes this environment in .dev/test.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - poppler
