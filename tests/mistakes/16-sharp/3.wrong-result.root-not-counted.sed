# Returns the root's number.
s/return first \+ 1/return first/
