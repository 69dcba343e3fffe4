#!/usr/bin/env bash
# Remakes the default model. docs/model-card.md describes the four folders that DATA must hold.
set -euo pipefail

data=${1:?usage: remake.sh DATA}
models=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
"$models/../../dev" run train "$data/cub" "$data/cub-crops" --ood "$data/ood/scenes" --ood "$data/ood/animals" \
    --backbone facebook/dinov2-small --name "CUB birds" --seed 0 --device cpu --threads 1 \
    -o "$models/cub-birds.safetensors"
