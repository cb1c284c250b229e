# Leaves out the switch that is not full.
s|\(width \+ radix - 1\) / radix|width / radix|
