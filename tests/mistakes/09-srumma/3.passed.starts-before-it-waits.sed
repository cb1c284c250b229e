# Starts the next fetch before it finishes this one.
/^ +finish_fetch\(job, ready/d
s/^ +multiply_add\(job, &job->tasks\[i\], ready/finish_fetch(job, ready);\n&/
