# Starts a fetch after the last task.
s/if \(i \+ 1 < job->task_count\)/if (1)/
