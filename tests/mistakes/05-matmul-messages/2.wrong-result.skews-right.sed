# Skews A to the right.
s/a, s \* s, grid->row\)/a, s * s, (grid->rows - grid->row) % grid->rows)/
