# Mends only the schedule.
s|/\* This is the first touch.*|memset(field, 0, n * sizeof *field);|
