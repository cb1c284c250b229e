# Frees the window with the accesses still open.
/only now/d
