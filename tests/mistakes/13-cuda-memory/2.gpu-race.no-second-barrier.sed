# The next round reads before this one has written.
/everyone has written/d
