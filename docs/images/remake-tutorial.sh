#!/usr/bin/env bash
# Remakes the tutorial's pictures, by following its steps in the real window. It needs xdotool, openbox and ImageMagick:
#
#   xvfb-run -s "-screen 0 1366x800x24" docs/images/remake-tutorial.sh
#
# The clicks are at fixed places, so look at the pictures afterwards. APNSCOPE names another program than the checkout's.
set -euo pipefail

images=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
program=${APNSCOPE:-$images/../../build/dev/apnscope}
samples=$images/../../resources/samples
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -r "$scratch"' EXIT
export XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data
cd "$scratch"
openbox &
sleep 1

start() {
    "$program" "$@" &
    window_process=$!
    sleep 12
}

click() { xdotool mousemove "$1" "$2" click --repeat "${3:-1}" --delay 60 1 sleep 1; }

# take NAME [ROWS]: without the last ROWS, by default the status bar, which shows the scratch folder.
take() {
    xdotool mousemove 0 0 sleep 3
    import -window "$(xdotool getactivewindow)" png:- |
        convert - +repage -gravity south -chop "0x${2:-22}" -resize '1200x>' -colors 255 -strip "$images/tutorial-$1.png"
}

start
xdotool key Right sleep 2
click 106 660
take heatmap
xdotool key Escape Right
take cat
click 1228 336 3
xdotool type 0.70
xdotool key Return
take tau
xdotool key ctrl+r ctrl+q
wait "$window_process"

mkdir -p birds/{Horned_Lark,Mallard,White_Pelican,American_Crow,Herring_Gull} others
cp "$samples/horned-lark.jpg" birds/Horned_Lark
cp "$samples/mallard.jpg" birds/Mallard
cp "$samples/pelican.jpg" birds/White_Pelican
cp "$samples/crow.jpg" birds/American_Crow
cp "$samples/gull.jpg" birds/Herring_Gull
cp "$samples"/{cat,coffee,rocket}.jpg others
start birds others
click 340 124
xdotool key Down Return sleep 2
take browse
click 90 178
click 75 260
click 128 754
take why
xdotool key ctrl+p sleep 2
take export 0
