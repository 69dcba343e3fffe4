#!/usr/bin/env bash
# Builds the network and the scoring loop alone, against the PyTorch that python3 imports, checks CUDA against the CPU, and times it
# beside PyTorch. It fails where there is no GPU. The arguments go to check.py; see docs/performance.md.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
build=$here/../../build/gpu
python=${PYTHON:-python3}

"$python" "$here/check.py" --find-device "$@"
torch=$("$python" -c 'import sys, torch; from pathlib import Path
print(next(p for p in (Path(torch.__file__).parent, Path(sys.prefix)) if (p / "include/ATen/ATen.h").exists()))')
cmake -S "$here" -B "$build" -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" "-DAPN_TORCH_ROOT=$torch" --log-level=WARNING
cmake --build "$build" --target check_network --parallel "$(nproc)"
"$python" "$here/check.py" --program "$build/check_network" "$@"
