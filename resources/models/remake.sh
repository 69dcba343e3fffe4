#!/usr/bin/env bash
# Remakes the default model. docs/model-card.md describes the five folders that DATA must hold.
set -euo pipefail

data=${1:?usage: remake.sh DATA}
models=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
"$models/../../dev" run train "$data/cub" "$data/cub-crops" "$data/cub-2010" \
    --ood "$data/ood/scenes" --ood "$data/ood/animals" \
    --backbone facebook/dinov2-base --name "CUB birds 2" --seed 0 --device cpu \
    -o "$models/cub-birds-2.safetensors"
