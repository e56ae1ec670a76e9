#!/usr/bin/env bash
# Times one search as a whole job on one and on two single-thread ranks, and keeps the best of some rounds.
#     bench/ranks.sh ROUNDS build/parzen TABLE [OPTIONS FOR PARZEN]
set -euo pipefail
rounds=$1 search=("$2" search "${@:3}" --devices cpu --threads 1 --quiet)
TIMEFORMAT='%R %U %S'

for ((round = 0; round < rounds; round++)); do
    for ranks in 1 2; do
        echo -n "$ranks "
        { time mpirun -n $ranks "${search[@]}" >/dev/null 2>&3; } 3>&2 2>&1
    done
done | awk '
    { printf "%d rank(s): %.2f s, with %.2f cores busy\n", $1, $2, ($3 + $4) / $2 }
    !best[$1] || $2 < best[$1] { best[$1] = $2 }
    END { printf "Two ranks are %.2f times as fast as one.\n", best[1] / best[2] }'
