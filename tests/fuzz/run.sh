#!/usr/bin/env bash
# Fuzzes the readers with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer.
# usage: tests/fuzz/run.sh [SECONDS [checkpoint|safetensors|table]...], after ./dev lint, which installs clang.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."

seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]})) || targets=(checkpoint safetensors table)
env=$PWD/.dev/env
clang=$PWD/.dev/lint/bin/clang++
build=build/fuzz
[[ -x $clang && -d $env ]] || { echo "Run ./dev lint once, which installs clang and the libraries." >&2 && exit 1; }

sources=(
    core/base/{error,names}.cpp
    core/files/{csv,csv_records,file_io,mapped_file}.cpp
    core/weights/{pickle,safetensors,state_dict,stored_tensor,weights_file,zip_archive}.cpp
    core/datasets/{attribute_table,attribute_table_header,name_matching}.cpp
    core/training/attribute_groups.cpp
)
flags=(
    -std=c++20 -O1 -g1 -fPIC "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
    "--sysroot=$env/x86_64-conda-linux-gnu/sysroot" "--gcc-toolchain=$env" --no-default-config
)

objects=()
mkdir -p "$build"
for source in "${sources[@]}" tests/fuzz/fuzz_*.cpp; do
    object=$build/$(basename "$source" .cpp).o
    "$env/bin/ccache" "$clang" "${flags[@]}" -I. -isystem "$env/include/qt6" -isystem "$env/include/qt6/QtCore" \
        -idirafter "$env/include" -c "$source" -o "$object"
    [[ $source == tests/* ]] || objects+=("$object")
done

for target in "${targets[@]}"; do
    "$clang" "${flags[@]}" "$build/fuzz_$target.o" "${objects[@]}" -L"$env/lib" -Wl,-rpath,"$env/lib" -lQt6Core \
        -o "$build/$target"
    seeds=tests/fuzz/seeds/$target
    [[ $target != checkpoint ]] || seeds=tests/core/weights/checkpoints
    mkdir -p "$build/$target-corpus"
    # Time and memory are far above the program's own under the sanitizers. What fails is kept in $build.
    "$build/$target" "$build/$target-corpus" "$seeds" -max_total_time="$seconds" -timeout=20 -malloc_limit_mb=1024 \
        -artifact_prefix="$build/$target-" -verbosity=0 -print_funcs=0 -print_final_stats=1
done
