# Leaves out where the board starts.
s/board.start \+ //
