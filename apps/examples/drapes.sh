#!/bin/bash
# Drapes each sewing pattern of a folder: one on each core under GNU parallel, or an even share in
# each task of a Slurm job array.
#
#   drapes.sh PATTERNS DIR --body BODY [OPTION...]
#   sbatch --array=1-N drapes.sh PATTERNS DIR --body BODY [OPTION...]
#
# The options go to `weft drape`. PATTERNS/NAME.json leaves DIR/NAME.obj, NAME.log and, last, its
# report NAME.json. If it is stopped, give the same command again: it skips what has a report.
# The exit status is 0 if every drape is good. $WEFT names the program, unless that is on the PATH.
#
#SBATCH --job-name=weft
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu
shopt -s nullglob

refuse() {
    echo "$1" >&2
    exit 2
}

(($# >= 2)) || refuse "usage: drapes.sh PATTERNS DIR --body BODY [OPTION...]"
patterns=("$1"/*.json) folder=$2
((${#patterns[@]} > 0)) || refuse "$1: it has no .json files"
[[ ! $1 -ef $folder ]] || refuse "$folder: the reports need another folder than the patterns"
shift 2
mkdir -p -- "$folder"

drape_one() {
    local pattern=$1 folder=$2 name=${1##*/} status=0
    local stem=$folder/${name%.json}
    shift 2
    if [[ ! -e $stem.json ]]; then
        # In an output's name, % and {cloth} would stand for numbers.
        local mesh
        mesh=$folder/.$(printf %s "$name" | sha256sum | cut -c -32).obj
        "${WEFT:-weft}" drape --threads "${SLURM_CPUS_PER_TASK:-1}" -o "$mesh" --json "$@" \
            -- "$pattern" >"$stem.part" 2>"$stem.log" || status=$?
        if ((status <= 1)) && [[ -s $stem.part ]]; then
            mv -- "$mesh" "$stem.obj" && mv -- "$stem.part" "$stem.json"
        fi
        rm -f -- "$stem.part"
    fi
    grep -qs '"good": *true' -- "$stem.json" && return
    printf '%s: no good drape; see %s\n' "$pattern" "$stem.log" >&2
    return 1
}

if [[ -v SLURM_ARRAY_TASK_ID ]]; then
    status=0
    first=$(((SLURM_ARRAY_TASK_ID - ${SLURM_ARRAY_TASK_MIN:?}) / ${SLURM_ARRAY_TASK_STEP:-1}))
    for ((i = first; i < ${#patterns[@]}; i += ${SLURM_ARRAY_TASK_COUNT:?})); do
        drape_one "${patterns[i]}" "$folder" "$@" || status=1
    done
    exit "$status"
fi

export -f drape_one
for pattern in "${patterns[@]}"; do
    printf '%s\0' "$pattern" "$folder" "$@"
done | PARALLEL_SHELL=$BASH parallel --null -N $(($# + 2)) drape_one || exit 1
