#!/usr/bin/env bash
# Remakes the sample photographs from two Debian packages. Needs apt-get, dpkg and ImageMagick, and no root.
set -euo pipefail

samples=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
apt-get download tuxpaint-stamps-default python3-skimage
for package in *.deb; do
    dpkg --extract "$package" .
done

# bird STAMP NAME BACKGROUND SIZE: the cut-out, on a plain background with a margin that keeps it inside the crop.
bird() {
    convert "usr/share/tuxpaint/stamps/animals/birds/$1.png" -trim -filter Lanczos -resize "$4x$4" \
        -background "$3" -gravity center -extent 640x480 -strip -quality 92 "$samples/$2.jpg"
}

other() {
    convert "usr/lib/python3/dist-packages/skimage/data/$1" -strip -quality 92 "$samples/$2.jpg"
}

bird lark horned-lark '#6f8f55' 370
bird duck mallard '#b9c4a4' 370
bird pelican pelican '#d8d8d8' 370
bird crow crow '#9dbbd8' 370
bird seagull gull '#5b7f9e' 300
other chelsea.png cat
other coffee.png coffee
other rocket.jpg rocket
