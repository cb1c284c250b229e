# Stops a phase early.
s/phase < size;/phase < size - 1;/
