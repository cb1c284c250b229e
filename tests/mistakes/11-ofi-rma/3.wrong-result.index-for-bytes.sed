# Counts the offset in elements.
s/index \* sizeof\(int\)/index/
