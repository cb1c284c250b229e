# Skips a child.
s/for \(int place = 0/for (int place = 1/
