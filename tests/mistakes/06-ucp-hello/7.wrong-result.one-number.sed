# Gives every thread the same argument.
s/run_lane, &lanes\[i\]/run_lane, \&lanes[0]/
