# Right, but x chooses the row.
s/const int column =/const int ROW =/
s/const int row =/const int column =/
s/ROW/row/
s/\(width \+ block\.x/(height + block.x/
s/\(height \+ block\.y/(width + block.y/
