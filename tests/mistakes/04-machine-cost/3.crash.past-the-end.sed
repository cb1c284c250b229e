# Sets a cell too many, which must not be taken for a first touch.
0,/i < n/s//i <= n/
