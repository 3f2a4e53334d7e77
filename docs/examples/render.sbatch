#!/usr/bin/env bash
# Turntables of a folder as a Slurm job array. From a folder that every node shares:
#
#   job=$(sbatch --parsable render.sbatch assets out)
#   sbatch --dependency="afterany:$job" --wrap 'meshkiln gather out'
#
# A task that is requeued carries on where it stopped.
#SBATCH --array=0-7
#SBATCH --requeue
exec meshkiln render "$1" -o "$2/" --turntable --gallery --shard auto --resume "${@:3}"
