# ranklab's nvcc says itself what it lacks, when it is first used.
