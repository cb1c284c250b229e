# Does not allow for a GPU that is the slower of the two.
/if \(saved_each_pass <= 0\)/,+1d
