# Ends a task only where a block of A ends.
s/\(a_end < b_end \? a_end : b_end\)/(a_end + 0 * b_end)/
