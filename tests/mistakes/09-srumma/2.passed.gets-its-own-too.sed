# Gets even its own pieces.
s/piece.owner == job->problem.rank/0/
