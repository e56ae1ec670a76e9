#!/usr/bin/env bash
# generate.sh PROGRAM FILE writes parzen.1 or parzen.bash from the program's own help, so they cannot drift.
set -euo pipefail
program=$1 file=$2 here=$(dirname "$0")

all_help() {
    "$program" --version
    "$program" --help
    for command in $("$program" --help | awk '/^  parzen / { print $2 }'); do
        "$program" "$command" --help
    done
}

all_help | awk -f "$here/help.awk" -f "$here/$file.awk" - "$here/$file.in" >"$file.part"
mv "$file.part" "$file"
