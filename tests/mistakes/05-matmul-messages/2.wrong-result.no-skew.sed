# Leaves out the skew.
/grid->(row|column)\);/d
