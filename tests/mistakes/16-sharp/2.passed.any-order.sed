# Takes the vectors as they come.
s/child, UINT64_MAX/0, 0/
