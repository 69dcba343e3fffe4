# What ./dev lint and ./dev format need. ./dev makes this environment in .dev/lint.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22
  - clangxx=22
  - jq
  - mypy=2
  - ruff=0.16
  - shellcheck
