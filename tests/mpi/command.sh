#!/usr/bin/env bash
# The program under a launcher: command.sh PARZEN CONFIG_FOLDER MPIRUN [ITS OPTIONS...]
set -euo pipefail
parzen=$1 wine=$2/data/wine.csv wdbc=$2/data/wdbc.csv
launch=("${@:3}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed at line $LINENO" >&2; tail -n 20 "$scratch"/*.log >&2' ERR
cd "$scratch"
export XDG_STATE_HOME=$scratch/state

on() {
    "${launch[@]}" -n "$1" "$parzen" "${@:2}" 2>last.log
}

# refused STATUS MESSAGE COMMAND...
refused() {
    local status=0
    "${@:3}" >refused.out 2>last.log || status=$?
    [[ $status == "$1" && ! -s refused.out ]] && grep -q "$2" last.log
}

echo "One, two and five ranks give one ranking"
search=(search "$wdbc" --max-size 3 --top 50 --devices cpu)
"$parzen" "${search[@]}" --csv --quiet >plain.csv
for ranks in 1 2 5; do
    on $ranks "${search[@]}" --csv | cmp - plain.csv
done

echo "Each rank's share is shown"
on 3 search "$wdbc" --max-size 3 >shares.log
grep -Eq '^ +mpi:[0-9]+ .*% .* rank 2 on .*, cpu:0, ' shares.log

echo "A validation is the same"
validate=(validate "$wine" --max-size 3 --repeats 2 --devices cpu --csv)
"$parzen" "${validate[@]}" --quiet >plain.csv
on 3 "${validate[@]}" | cmp - plain.csv

echo "So is an experiment"
printf 'table = "%s"; sigma = [0.4, 0.7]; max-size = 3; repeats = 1;\n' "$wine" >study.cfg
"$parzen" run study.cfg -o alone --csv --quiet >plain.csv
on 2 run study.cfg -o spread --csv | cmp - plain.csv
grep -q '"backend": "mpi"' spread/summary.json

echo "A command that cannot spread runs once"
"$parzen" devices --csv >plain.csv
on 2 devices --csv | cmp - plain.csv

echo "A killed job resumes with other ranks"
search=(search "$wdbc" --max-size 5 --devices cpu --threads 1 --csv)
"$parzen" "${search[@]}" --quiet >plain.csv
search+=(--checkpoint saved --checkpoint-every 0.01)
"${launch[@]}" -n 2 sh -c 'echo $$ >>ranks; exec "$@"' - "$parzen" "${search[@]}" >killed.log 2>&1 &
until [[ -s saved ]] || ! kill -0 $!; do sleep 0.01; done
xargs kill -KILL <ranks
wait $! || true
[[ -s saved ]]
on 3 "${search[@]}" | cmp - plain.csv
grep -qi resum last.log
[[ ! -e saved ]]

echo "What cannot work is refused"
refused 2 "rank 1 has other arguments" "${launch[@]}" -n 1 "$parzen" search "$wine" : -n 1 "$parzen" search "$wdbc"
mkdir -p a/b/c/d
cp "$parzen" a/b/c/d/parzen
refused 1 "build Parzen with MPI" "${launch[@]}" -n 2 a/b/c/d/parzen search "$wine"
PARZEN_MPI=off "${launch[@]}" -n 2 a/b/c/d/parzen --version >versions
[[ $(wc -l <versions) == 2 ]]
