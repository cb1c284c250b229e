# Numbers a row from the right.
s/my_row, my_column, row/my_row, -my_column, row/
