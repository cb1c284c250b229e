# Returns the blocks to their owners after every product, and skews afresh.
/grid->(row|column)\);/d
/, 1\);$/d
s/multiply_add\(s, s, s, a, b, c\);/const int q = grid->rows, x = (grid->row + step) % q, y = (grid->column + step) % q;\n shift(grid->my_row, a, s * s, x); shift(grid->my_column, b, s * s, y);\n &\n shift(grid->my_row, a, s * s, (q - x) % q); shift(grid->my_column, b, s * s, (q - y) % q);/
