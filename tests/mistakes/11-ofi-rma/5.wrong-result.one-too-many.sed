# Also does the job after the last.
s/job < jobs/job <= jobs/
