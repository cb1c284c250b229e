# An empty file.
d
