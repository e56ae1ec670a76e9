#!/bin/sh
# oclgrind.sh OCLGRIND TEST [ARGUMENT...]
# Runs a test on Oclgrind's simulated GPU. Oclgrind exits with 0 whatever it finds, so its log decides.
set -eu
oclgrind=$1
shift
log=$(mktemp)
trap 'rm -f "$log"' EXIT
"$oclgrind" --data-races --uniform-writes --check-api --compute-units 1 --log "$log" "$@"
head -n 100 "$log"
test ! -s "$log"
