# Gives a grid row in place of a rank.
s/b_row \* columns \+ problem->column/b_row/
