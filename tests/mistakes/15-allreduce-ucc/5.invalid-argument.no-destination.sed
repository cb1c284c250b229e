# Gives the allreduce only a source.
/doubles\(sum, count\)/d
