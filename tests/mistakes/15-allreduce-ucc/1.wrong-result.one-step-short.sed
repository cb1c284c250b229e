# Leaves out the last step.
s/bit < size;/bit < size \/ 2;/
