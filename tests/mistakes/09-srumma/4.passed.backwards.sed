# Takes the other diagonal, and goes backwards.
s/\(start \+ step\) % count/(2 * count + problem->row - problem->column - step + 0 * start) % count/
