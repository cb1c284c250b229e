# Leaves the address at 0.
/region.address =/d
