# Draws two jobs with each atomic.
s/one = 1/one = 2/
s/sum \+= do_job\(job\)/sum += do_job(job) + (job + 1 < jobs ? do_job(job + 1) : 0)/
