# Multiplies without finishing the fetch.
/^ +finish_fetch\(job, ready/d
