#!/bin/sh
# Runs a program, and checks a stage, on the nodes that Slurm gives. From your workspace:
#     sbatch docs/ranklab.sbatch PROGRAM [ARG]...
# Afterwards, `ranklab tui ranklab-JOB.rltrace` replays the run. Most sites also want --account
# and --partition, and their modules loaded as they were when ranklab was built.
#SBATCH --job-name=ranklab
#SBATCH --nodes=3
#SBATCH --ntasks-per-node=2
#SBATCH --time=5
#SBATCH --output=ranklab-%j.out
set -e
PATH=$PATH:build/bin

ranklab run -n "$SLURM_NTASKS" --trace "ranklab-$SLURM_JOB_ID.rltrace" "$@"
ranklab check 1.1
