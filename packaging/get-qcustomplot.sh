#!/usr/bin/env bash
# Puts qcustomplot.h and qcustomplot.cpp into the given folder. QCustomPlot is not on conda-forge, so they come
# from its makers or, where their site is out of reach, from the source package of this system's apt. No root.
set -euo pipefail

readonly url=https://www.qcustomplot.com/release/2.1.1/QCustomPlot-source.tar.gz
readonly sha256=5e2d22dec779db8f01f357cbdb25e54fbcf971adaee75eae8d7ad2444487182f

target=${1:?usage: get-qcustomplot.sh FOLDER}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source"

from_makers() {
    curl --fail --silent --show-error --location --connect-timeout 15 --output "$work/makers.tar.gz" "$url" &&
        sha256sum --check --quiet <<<"$sha256  $work/makers.tar.gz" &&
        tar -xzf "$work/makers.tar.gz" -C "$work/source" --strip-components=1
}

from_apt() {
    command -v apt-get >/dev/null || return 1
    # The system's own binary sources, rewritten as source ones, with private lists: nothing outside changes.
    mkdir -p "$work/parts" "$work/lists/partial"
    local file
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        if [[ -r $file ]]; then
            sed -E -e '/^deb-src /d' -e 's/^deb /deb-src /' -e 's/^Types:.*/Types: deb-src/' "$file" \
                >"$work/parts/${file##*/}"
        fi
    done
    local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/parts"
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
    # Third-party repositories often have no sources; only the download has to succeed.
    "${apt[@]}" update >/dev/null 2>&1 || true
    (cd "$work" && "${apt[@]}" source --download-only qcustomplot) &&
        tar -xf "$work"/qcustomplot_*.orig.tar.* -C "$work/source" --strip-components=1 &&
        apply_packagers_patches
}

# QCustomPlot 2.1.0 needs them for Qt 6.
apply_packagers_patches() {
    tar -xf "$work"/qcustomplot_*.debian.tar.* -C "$work/source" || return 1
    local patch patches=$work/source/debian/patches
    [[ -f $patches/series ]] || return 0
    while read -r patch _; do
        git -C "$work/source" apply --whitespace=nowarn --include='qcustomplot.*' "$patches/$patch" || return 1
    done < <(grep -Ev '^(#|$)' "$patches/series")
}

if ! from_makers; then
    echo "Trying this system's source package of QCustomPlot instead." >&2
    if ! from_apt; then
        echo "Could not get QCustomPlot. Unpack $url and put qcustomplot.h and qcustomplot.cpp into $target." >&2
        exit 1
    fi
fi
mkdir -p "$target"
cp "$work/source/qcustomplot.h" "$work/source/qcustomplot.cpp" "$target/"
