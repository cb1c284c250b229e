# Takes the last of several equally good cuts.
s/cut\) < words/cut) <= words/
