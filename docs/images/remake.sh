#!/usr/bin/env bash
# Remakes the manual's pictures, from the real window and the default model. It needs ImageMagick, and no display.
# Every screen, light and dark and at twice the scale, is left in build/screens to be looked at.
set -euo pipefail

images=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
cd "$images/../.."
./dev build
export QT_QPA_PLATFORM=offscreen
mkdir -p build/screens/{light,dark}
build/dev/tests/screenshots build/screens/light
build/dev/tests/screenshots build/screens/light tutorial
QT_SCALE_FACTOR=2 build/dev/tests/screenshots build/screens/dark dark
# Small enough for Help ▸ Manual, which has them inside the program.
for name in window hummingbird cat why what-if browser find scores prototypes export training new-class comparison \
    tutorial-{heatmap,tau,browse,why}; do
    convert "build/screens/light/$name.png" -resize '1200x>' -colors 255 -strip "$images/$name.png"
done

./dev run figure explanation resources/samples/red-winged-blackbird.jpg --width cvpr-page --dpi 170 -o "$images/explanation.png"
./dev run figure reliability --stored --dpi 200 -o "$images/reliability.png"
./dev run figure cdf --stored --dpi 200 -o "$images/cdf.png"
