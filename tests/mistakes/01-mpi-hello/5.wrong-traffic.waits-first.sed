# The right numbers, with nothing overlapped.
/^ +update_interior/d
s/^ +update_edges/update_interior(cells, next, n); &/
