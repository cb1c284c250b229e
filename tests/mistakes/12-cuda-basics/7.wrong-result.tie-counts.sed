# Takes a tie for a win.
s/\(int\)\((offload_seconds.*)\) \+ 1;/(int)ceil(\1);/
