# Leaves out fi_enable.
/MUST\(fi_enable/d
