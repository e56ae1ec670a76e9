#!/bin/sh
# spills.sh COMPILER [ARGUMENT...]
# Compiles the kernels with nvcc's or clang's report on, and fails if any spills a register, keeps an array in
# slow memory or needs over 32 KiB of local memory.
set -eu
report=$("$@" 2>&1) || { echo "$report"; exit 1; }
echo "$report" | awk '
    /Compiling entry function|^ +\.name:/ { kernels++; print }
    /Used [0-9]+ registers|\.vgpr_count:/ { print }
    /spill stores/ { print; if ($1 + $5 + $9 > 0) bad = 1 }
    /_spill_count:|\.private_segment_fixed_size:/ { print; if ($2 > 0) bad = 1 }
    /\.group_segment_fixed_size:/ { print; if ($2 > 32768) bad = 1 }
    match($0, /[0-9]+ bytes smem/) { if (substr($0, RSTART) + 0 > 32768) bad = 1 }
    END { exit bad || kernels == 0 }'
