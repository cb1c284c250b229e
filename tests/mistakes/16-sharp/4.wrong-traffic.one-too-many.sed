# Is off by one.
s/received < slots/received <= slots/
