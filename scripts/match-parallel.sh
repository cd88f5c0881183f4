#!/usr/bin/env bash
# Spreads a match's shards over machines with GNU Parallel, then merges them. Run it again to resume.
set -euo pipefail

if [ $# -lt 4 ] || [[ ! $1 =~ ^[1-9][0-9]*$ ]] || [[ " ${*:3} " != *" -- "* ]]; then
    cat >&2 <<'USAGE'
usage: match-parallel.sh SHARDS FOLDER [PARALLEL-OPTION...] -- MATCH-OPTION...

Shards are saved in FOLDER, and merged into FOLDER/all.sgf. Every machine must see this folder, monoku and
the engines under the same paths. $MONOKU names the program if it is not monoku on the PATH.

example: match-parallel.sh 8 run --jobs 2 --sshlogin a,b -- --game renju --tc 5+0.1 --engine ... --engine ...
USAGE
    exit 2
fi
shards=$1 folder=$2 monoku=${MONOKU:-monoku}
shift 2
parallel_options=()
while [ "$1" != -- ]; do
    parallel_options+=("$1")
    shift
done
shift
mkdir -p -- "$folder"

# Whole command lines go in on stdin, so that Parallel never expands a {} inside the user's options.
records=() commands=()
for ((shard = 1; shard <= shards; shard++)); do
    records+=("$folder/shard-$shard.sgf")
    command=$(printf '%q ' "$monoku" match "$@" --shard "$shard/$shards" --out "$folder/shard-$shard.sgf")
    commands+=("cd $(printf '%q' "$PWD") && exec $command >/dev/null")
done
printf '%s\0' "${commands[@]}" | PARALLEL_SHELL=bash parallel --null ${parallel_options[@]+"${parallel_options[@]}"}

report=()
if [[ " $* " == *" --json "* ]]; then report=(--json); fi
"$monoku" match ${report[@]+"${report[@]}"} --out "$folder/all.sgf" --merge "${records[@]}"
