# Gives the last count of passes at which the CPU still wins.
s/\) \+ 1;/);/
