#!/usr/bin/env bash
# usage: bench/gpu_report.sh [BUILD_FOLDER [REPORT_FILE]]
#
# Tests and times every CUDA and OpenCL device in under eight minutes, and writes one text file to send to the
# project. It needs only three programs of a build with tests, so a build can be copied to the machine with the
# card. The report names the processor, the devices and their drivers; it holds none of your data.
set -uo pipefail

build=${1:-build}
report=${2:-parzen-gpu-report.txt}
parzen=$build/parzen
conformance=$build/tests/engine/test_conformance
screens=$build/tests/gpu/test_gpu_screens
for program in "$parzen" "$conformance" "$screens"; do
    [[ -x $program ]] || { echo "$program is missing; build with: cmake -S . -B $build && cmake --build $build" >&2; exit 2; }
done
[[ ! -e $report ]] || { echo "$report exists already; name another file" >&2; exit 2; }

readonly DEADLINE=450 SWEEP_DEADLINE=330
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT
unset PARZEN_SHAPE PARZEN_DEVICE_BUDGET
export LC_ALL=C
problems=0

section() {
    printf '\n== %s\n' "$1"
    echo "$1" >&2
}

# within SECONDS COMMAND...: runs a command for so long at most, and never past the deadline.
within() {
    local seconds=$(($1 < DEADLINE - SECONDS ? $1 : DEADLINE - SECONDS)) status=124
    shift
    ((seconds <= 0)) || { timeout --foreground --kill-after=5 "$seconds" "$@" 2>&1; status=$?; }
    ((status == 0)) || problems=$((problems + 1))
    ((status == 0)) || { ((status == 124)) && echo "OUT OF TIME: $*"; } || echo "FAILED with status $status: $*"
    return $status
}

# A test's output, less the lines that say that all is well.
run_test() {
    within 60 "$@" >"$scratch/test"
    grep -vE '^(ok [^#]*$|# |1\.\.)' "$scratch/test"
    echo "$(grep -cE '^ok [^#]*$' "$scratch/test") passed in ${1##*/}"
}

# 62 cases by 80 features, as in the papers, with a little signal in each feature.
make_table() {
    awk 'function uniform() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
         BEGIN {
             seed = 1
             for (f = 0; f < 80; f++) { printf "f%d,", f; shift[f] = uniform() - 0.5 }
             print "class"
             for (i = 0; i < 62; i++) {
                 for (f = 0; f < 80; f++) printf "%.4f,", uniform() + uniform() + uniform() + (i < 22) * shift[f]
                 print i < 22 ? "a" : "b"
             }
         }'
}

# search DEVICES SIZE SECONDS: sets `milliseconds`, `rate` in millions of subsets a second, and `ranking`.
search() {
    within "$3" "$parzen" search "$table" --sigma 0.24 --max-size "$2" --devices "$1" --json --quiet >"$scratch/json" ||
        { cat "$scratch/json"; return 1; }
    ranking=$(grep '"features"' "$scratch/json" | cksum)
    read -r milliseconds rate < <(awk '$1 == "\"subsets\":" { subsets = $2 } $1 == "\"seconds\":" { seconds = $2 }
                                       END { printf "%d %.1f\n", seconds * 1000, subsets / seconds / 1e6 }' "$scratch/json")
}

row() {
    printf '%-26s size %-2s %8s ms %10s M subsets/s  %s\n' "$1" "$2" "$milliseconds" "$rate" "${3-}"
}

# Each size is ten times the work of the last or so. The sweep uses the first that takes a while.
sweep() {
    local device=$1 size=4 expected shape
    shift
    search "$device" 3 60 || return # the kernels are compiled on first use
    while search "$device" $size 60 || return; ((milliseconds < 1000 && size < 9)); do size=$((size + 1)); done
    expected=$ranking
    row usual $size
    ((${rate%.*} >= 2000)) && fast=${fast:-$device}
    for shape in "$@"; do
        ((SECONDS < SWEEP_DEADLINE)) || { echo "no time was left for $shape"; continue; }
        export PARZEN_SHAPE=$shape
        { search "$device" 3 30 && search "$device" $size 30; } || continue
        [[ $ranking == "$expected" ]] || problems=$((problems + 1))
        row "$shape" $size "$([[ $ranking == "$expected" ]] && echo "same ranking" || echo "FAILED: another ranking")"
    done
    unset PARZEN_SHAPE
}

write_report() {
    echo "Parzen device report, format 1, $(date -u +%F)"
    "$parzen" --version
    uname -srm
    section "Devices"
    within 30 "$parzen" devices >"$scratch/devices"
    cat "$scratch/devices"

    for backend in cuda opencl; do
        grep -qE "^ *$backend:" "$scratch/devices" || continue
        section "Tests on $backend"
        run_test "$conformance" -r "/small/$backend" -r "/conformance/$backend"
        run_test "$screens" "$backend"
    done

    section "Benchmark"
    within 90 "$parzen" bench --quiet

    table=${PARZEN_DATA-}/tables/colon-62x80.csv
    [[ -f $table ]] || { table=$scratch/generated-62x80.csv; make_table >"$table"; }
    # One of each kind of device is enough.
    while read -r device kind; do
        section "Shapes on $device, ${table##*/}, sigma 0.24"
        if [[ $kind == processor ]]; then
            sweep "$device" rows=128,columns=128 rows=512,columns=512 slice=32 handover=128 handover=1024
        else
            sweep "$device" gpu_small gpu_light gpu_large handover=24 handover=384
        fi </dev/null
    done < <(awk '$1 ~ /^(cuda|opencl):/ { device = $1; sub(/:.*/, "", $1)
                                           if (!seen[$0]++) print device, /is the processor/ ? "processor" : "card" }' "$scratch/devices")

    if [[ -n ${fast-} ]]; then
        section "Large searches on $fast"
        search "$fast" 8 20 && row "$fast" 8
        search "cpu,$fast" 8 20 && row "cpu,$fast" 8
        search "$fast" 10 200 && row "$fast" 10
    fi
    printf '\n%d steps failed or ran out of time; %d s in all\n' $problems $SECONDS
}

write_report >"$report"
echo "$(tail -n 1 "$report"). Wrote $report" >&2
((problems == 0))
