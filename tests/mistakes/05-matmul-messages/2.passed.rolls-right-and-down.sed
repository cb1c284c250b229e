# Shifts the other way, once more than it needs.
s/if \(step > 0\)//
s/, 1\);$/, grid->rows - 1);/
