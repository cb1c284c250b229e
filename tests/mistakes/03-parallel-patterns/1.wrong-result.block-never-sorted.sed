# Relies on a partner for sorting, which one rank alone lacks.
/sort_ints\(mine, n\)/d
