# Sends as many bytes as there are items.
s/out\[i\].length \* sizeof\(int\)/out[i].length/
