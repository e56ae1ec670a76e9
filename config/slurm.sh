#!/usr/bin/env bash
# A long search on four nodes with four GPUs each:  sbatch config/slurm.sh TABLE [OPTIONS]
# If time runs out, submit it again, on any number of nodes: it resumes. See docs/clusters.md.

#SBATCH --job-name=parzen
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=4
#SBATCH --exclusive
#SBATCH --time=04:00:00

# One rank drives all the processors and GPUs of its node. The time limit leaves ten minutes to spare, and
# gives the best so far. The checkpoint must lie where the next job's first node can read it.
srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_ON_NODE" \
    parzen search "$@" --checkpoint search.checkpoint --time-limit 13800
