#!/usr/bin/env bash
# Installs the committed state in both ways, from a clone that is then deleted, and tries each installed copy as a
# user would. It needs micromamba, xvfb-run and xwininfo, and about 8 GB in TMPDIR.
set -euo pipefail

if [[ ${1:-} == --window ]]; then
    "$2" "$3" &
    trap 'kill $!' EXIT
    for _ in $(seq 120); do
        xwininfo -root -tree | grep -q 'photo.jpg.*APN Scope' && exit
        sleep 0.5
    done
    exit 1
fi

script=$(readlink -f "${BASH_SOURCE[0]}")
root=$(git -C "$(dirname "$script")" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "file://$root" checkout
cp checkout/resources/samples/mallard.jpg photo.jpg
checkout/dev install "$work/from a clone"
APNSCOPE_PACKAGES=${APNSCOPE_PACKAGES:-$work/channel}
export APNSCOPE_PACKAGES
checkout/dev package
rm -rf checkout
micromamba create --yes --quiet --prefix "$work/from-the-package" --override-channels \
    --channel "file://$APNSCOPE_PACKAGES" --channel conda-forge 'apnscope=*=cpu*'

export XDG_CONFIG_HOME=$work/config XDG_DATA_HOME=$work/data
for prefix in "$work/from a clone" "$work/from-the-package"; do
    program=$prefix/bin/apnscope
    for file in applications/apnscope.desktop icons/hicolor/scalable/apps/apnscope.svg mime/packages/apnscope.xml \
        metainfo/org.apnscope.apnscope.metainfo.xml man/man1/apnscope.1 bash-completion/completions/apnscope \
        zsh/site-functions/_apnscope fish/vendor_completions.d/apnscope.fish doc/apnscope/packaging/licences/CLI11.txt; do
        [[ -s $prefix/share/$file ]] || { echo "$prefix lacks $file" >&2 && exit 1; }
    done
    grep -qF "Exec=\"$program\"" "$prefix/share/applications/apnscope.desktop"
    "$program" explain photo.jpg --json | grep -q '"class": *"087.Mallard"'
    "$program" figure explanation photo.jpg -o figure.pdf
    xvfb-run --auto-servernum "$script" --window "$program" photo.jpg
    echo "${prefix##*/}: it explains a photograph, draws a figure and opens its window."
done
