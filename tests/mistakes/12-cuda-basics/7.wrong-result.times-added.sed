# Adds the two times of a pass, which overlap.
s/fmax\((.*), (.*)\);/\1 + \2;/
