# The barrier is out of the branch, but reads and writes still share a round.
/everyone has read/d
