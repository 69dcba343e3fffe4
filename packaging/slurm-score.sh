#!/usr/bin/env bash
# Scores a dataset as a Slurm array job, and merges the shards once all have ended.
#
#   apnscope-slurm-score SHARDS DATASET RUN [options of apnscope score...]
#
# APNSCOPE names the program, if it is not on the PATH. Slurm's own variables set the resources, such as
# SBATCH_PARTITION, SBATCH_GRES=gpu:1 and SBATCH_TIMELIMIT, and CORES sets each shard's cores. The same command goes
# on from where an interrupted job ended.
set -euo pipefail

case ${1:-} in
--score)
    exec "$2" score "$4" --shard "$SLURM_ARRAY_TASK_ID/$3" --threads "$SLURM_CPUS_PER_TASK" \
        -o "$5/$SLURM_ARRAY_TASK_ID.apnrun" "${@:6}"
    ;;
--merge) exec "$2" merge "$3"/*.apnrun -o "$4" ;;
esac

if (($# < 3)) || [[ ! $1 =~ ^[1-9][0-9]*$ || $3 != *.apnrun ]]; then
    echo "usage: $0 SHARDS DATASET RUN.apnrun [options of apnscope score...]" >&2
    exit 2
fi
count=$1 dataset=$2 run=$3
shards=$run.shards
program=$(command -v "${APNSCOPE:-apnscope}") || { echo "$0: apnscope was not found; set APNSCOPE" >&2 && exit 1; }
[[ ! -e $run ]] || { echo "$0: $run exists" >&2 && exit 1; }
mkdir -p "$shards"

array=$(sbatch --parsable --job-name apnscope-score --array "1-$count" --cpus-per-task "${CORES:-4}" \
    --output "$shards/%a.log" "$0" --score "$program" "$count" "$dataset" "$shards" "${@:4}")
# Unreadable images give a shard the exit status 1, so the merge follows any ending. It refuses unfinished shards.
merge=$(sbatch --parsable --job-name apnscope-merge --dependency "afterany:${array%%;*}" \
    --output "$shards/merge.log" "$0" --merge "$program" "$shards" "$run")
echo "Job ${array%%;*} scores the shards, and job ${merge%%;*} then writes $run. The logs are in $shards."
