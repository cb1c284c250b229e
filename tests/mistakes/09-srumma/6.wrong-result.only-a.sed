# Mends only the owner of A.
s/^( +)if \(of_b.owner != job->problem.rank\)/\1if (l != i)/
