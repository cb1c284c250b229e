# Rows for columns.
s/rank \/ columns/rank % columns/;t
s/rank % columns/rank \/ columns/
