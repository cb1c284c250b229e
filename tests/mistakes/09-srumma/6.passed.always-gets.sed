# Gets B's block even when it is its own.
s/^( +)if \(of_b.owner != job->problem.rank\)/\1if (1)/
