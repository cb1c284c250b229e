# Makes steps private by a clause, and hands out items on demand.
s/int longest = 0;/int longest = 0, steps;/
s/const int steps =/steps =/
s/^#pragma.*/& private(steps) schedule(dynamic)/
