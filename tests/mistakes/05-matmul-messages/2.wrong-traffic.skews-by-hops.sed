# Skews one place at a time.
s/^( +)(shift\(.*), (grid->(row|column))\);/\1for (int hop = 0; hop < \3; hop++) \2, 1);/
