# Swaps the two slots by value.
s/struct slot \*ready = .*/struct slot copy = slots[0], *ready = \&slots[0], *spare = \&slots[1];\n if (i > 0) slots[0] = slots[1], slots[1] = copy;/
