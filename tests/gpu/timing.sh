#!/bin/sh
# Times a lab's passed optimisation stages on the GPU. Started by `make lab-N` where there is one.
# Usage: timing.sh RANKLAB LAB. Nothing here is graded, so nothing here fails the make.
set -u
ranklab=$1 lab=$2 heading=

is_passed() {
    [ "$GPU_FROM" = solutions ] || "$ranklab" list 2>/dev/null | grep -q " $lab\\.$1 .* passed "
}

for source in "$GPU_FROM/$lab"-*/*.cu; do
    stage=${source##*/} && stage=${stage%%-*}
    code=$((lab * 100 + stage)) times=$GPU_OUT/times/${source%.cu}.txt
    if ! grep -q "TIMES($code)" tests/gpu/bench_steps.cu || ! is_passed "$stage"; then
        continue
    fi
    if [ -z "$heading" ]; then
        # shellcheck source=tests/gpu/card.sh
        . tests/gpu/card.sh
        if [ -n "$missing" ]; then
            printf '\nThere is a GPU here, but nothing was timed on it: %s.\n' "$missing"
            exit 0
        fi
        heading="On $card. Times are shown, never graded."
        printf '\n%s\n' "$heading"
    fi
    if $MAKE "$times" ONLY_STAGE=$code; then
        cat "$times"
    else
        echo "  $lab.$stage passed on the simulator, but did not build or was wrong on the card."
    fi
done
