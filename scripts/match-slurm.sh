#!/usr/bin/env bash
# Submits a match's shards as a Slurm job array, and a job that merges them. Run it again to resume.
set -euo pipefail

if [ $# -lt 4 ] || [[ ! $1 =~ ^[1-9][0-9]*$ ]] || [[ " ${*:3} " != *" -- "* ]]; then
    cat >&2 <<'USAGE'
usage: match-slurm.sh SHARDS FOLDER [SBATCH-OPTION...] -- MATCH-OPTION...

Shards are saved in FOLDER. When the last has ended, they are merged into FOLDER/all.sgf and the report is
written to FOLDER/report.txt. Every node must see this folder, monoku and the engines under the same paths.
$MONOKU names the program if it is not monoku on the PATH.

example: match-slurm.sh 50 run --time 2:00:00 -- --game renju --tc 5+0.1 --engine ... --engine ...
USAGE
    exit 2
fi
shards=$1 folder=$2 monoku=${MONOKU:-monoku}
shift 2
# Without the second option, a job whose dependency has failed stays pending for ever.
submit=(sbatch --parsable --kill-on-invalid-dep=yes)
while [ "$1" != -- ]; do
    submit+=("$1")
    shift
done
shift
mkdir -p -- "$folder"
# Slurm expands % in the names of logs.
logs=${folder//%/%%}

# The options travel as the job script's arguments, so no shell reads them again.
array=$("${submit[@]}" --job-name monoku-match --array "1-$shards" --output "$logs/shard-%a.log" \
    /dev/stdin "$monoku" "$folder" "$shards" "$@" <<'JOB'
#!/bin/sh
monoku=$1 folder=$2 shards=$3
shift 3
exec "$monoku" match "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$folder/shard-$SLURM_ARRAY_TASK_ID.sgf"
JOB
)

# It runs even if some shards failed or ran out of time; the report then counts the missing games.
merge=$("${submit[@]}" --job-name monoku-merge --dependency "afterany:${array%%;*}" --output "$logs/report.txt" \
    /dev/stdin "$monoku" "$folder" <<'JOB'
#!/bin/sh
exec "$1" match --out "$2/all.sgf" --merge "$2"/shard-*.match
JOB
)
echo "Submitted array $array and merge job $merge; the report will be in $folder/report.txt"
