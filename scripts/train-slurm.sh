#!/usr/bin/env bash
# Submits a training run to Slurm: for each round, a job array that plays and a job that fits. Run it again to resume.
set -euo pipefail

usage() {
    cat >&2 <<'USAGE'
usage: train-slurm.sh SHARDS FOLDER [SBATCH-OPTION...] -- TRAIN-OPTION... --round KEYS [--round KEYS...]

FOLDER is the run's --dir, and each round's weights are left in it. Every node must see this folder and monoku
under the same paths. $MONOKU names the program if it is not monoku on the PATH.

example: train-slurm.sh 50 run --cpus-per-task 16 -- --game renju --from built-in --round games=1000000,nodes=5000
USAGE
    exit 2
}

if [ $# -lt 4 ] || [[ ! $1 =~ ^[1-9][0-9]*$ ]] || [[ " ${*:3} " != *" -- "* ]]; then usage; fi
shards=$1 folder=$2 monoku=${MONOKU:-monoku}
shift 2
# Without the second option, a job whose dependency has failed stays pending for ever.
submit=(sbatch --parsable --kill-on-invalid-dep=yes)
while [ "$1" != -- ]; do
    submit+=("$1")
    shift
done
shift

train=("$monoku" train --dir "$folder") rounds=()
while [ $# -gt 0 ]; do
    case $1 in
    --round) rounds+=("${2:?--round needs its keys}") && shift ;;
    --round=*) rounds+=("${1#--round=}") ;;
    *) train+=("$1") ;;
    esac
    shift
done
if [ ${#rounds[@]} -eq 0 ]; then usage; fi
mkdir -p -- "$folder"
# Slurm expands % in the names of logs.
logs=${folder//%/%%}

# The command travels as the job script's arguments, so no shell reads it again. A fit runs even if some shards
# failed, and then plays their games itself.
number=0 after=()
for round in "${rounds[@]}"; do
    number=$((number + 1))
    train+=(--round "$round")
    array=$("${submit[@]}" ${after[@]+"${after[@]}"} --job-name monoku-play --array "1-$shards" \
        --output "$logs/play-$number-%a.log" /dev/stdin "$shards" "${train[@]}" <<'JOB'
#!/bin/sh
shards=$1
shift
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
JOB
    )
    fit=$("${submit[@]}" --dependency "afterany:${array%%;*}" --job-name monoku-fit \
        --output "$logs/fit-$number.log" /dev/stdin "${train[@]}" <<'JOB'
#!/bin/sh
exec "$@"
JOB
    )
    after=(--dependency "afterok:${fit%%;*}")
done
printf 'Submitted %d rounds; job %s will write %s/round-%02d/weights\n' "$number" "$fit" "$folder" "$number"
