# Starts the next fetch early, and then waits for it at once.
s/start_fetch\(job, &job->tasks\[i \+ 1\], spare\);/start_fetch(job, \&job->tasks[i + 1], spare), finish_fetch(job, spare);/
