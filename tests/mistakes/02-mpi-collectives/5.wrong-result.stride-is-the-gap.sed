# Gives the gap between runs as the stride.
s/block.columns, width,/block.columns, width - block.columns,/
