# The grid is sized as rows, then columns.
s/\(width \+ block\.x/(height + block.x/
s/\(height \+ block\.y/(width + block.y/
