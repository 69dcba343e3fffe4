#!/usr/bin/env bash
# Fuzzes the readers with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer.
# usage: tests/fuzz/run.sh [SECONDS [NAME...]], after ./dev lint, which installs clang.
# A target is a file fuzz_NAME.cpp, whose lines "// Needs: ..." name the sources and libraries that it is linked with.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.."

seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(basename -s .cpp tests/fuzz/fuzz_*.cpp | sed 's/^fuzz_//')
env=$PWD/.dev/env
clang=$PWD/.dev/lint/bin/clang++
build=build/fuzz
[[ -x $clang && -d $env ]] || { echo "Run ./dev lint once, which installs clang and the libraries." >&2 && exit 1; }

flags=(
    -std=c++20 -O1 -g1 -fPIC "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
    "--sysroot=$env/x86_64-conda-linux-gnu/sysroot" "--gcc-toolchain=$env" --no-default-config
)

for target in "${targets[@]}"; do
    mkdir -p "$build/$target-corpus"
    read -ra needs < <(sed -n 's|^// Needs: ||p' "tests/fuzz/fuzz_$target.cpp" | xargs)
    inputs=()
    for need in "tests/fuzz/fuzz_$target.cpp" core/base/error.cpp "${needs[@]}"; do
        if [[ $need == -l* ]]; then
            inputs+=("$need")
            continue
        fi
        inputs+=("$build/$(basename "$need" .cpp).o")
        "$env/bin/ccache" "$clang" "${flags[@]}" -I. -isystem "$env/include/qt6" -isystem "$env/include/qt6/QtCore" \
            -isystem "$env/include/opencv4" -isystem "$env/include/glib-2.0" -isystem "$env/lib/glib-2.0/include" -idirafter "$env/include" \
            -c "$need" -o "${inputs[-1]}"
    done
    "$clang" "${flags[@]}" "${inputs[@]}" -L"$env/lib" -Wl,-rpath,"$env/lib" -lQt6Core -o "$build/$target"
    seeds=tests/fuzz/seeds/$target
    [[ $target != checkpoint ]] || seeds=tests/core/weights/checkpoints
    # Time and memory are far above the program's own under the sanitizers. What fails is kept in $build.
    "$build/$target" "$build/$target-corpus" "$seeds" -max_total_time="$seconds" -timeout=20 -malloc_limit_mb=1024 \
        -artifact_prefix="$build/$target-" -verbosity=0 -print_funcs=0 -print_final_stats=1
done
