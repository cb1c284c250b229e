# Fetches the untransposed block as well.
s/^ +const double \*a = job.*/&\n get_piece(job, \&job->a, (struct piece){i * q + l, 0, s * s}, room_a);/
