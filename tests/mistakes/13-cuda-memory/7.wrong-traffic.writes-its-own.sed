# Right, but each thread writes the element that it loaded.
s/if \(left \+ y < columns && top \+ x < rows\)/if (top + y < rows \&\& left + x < columns)/
s/out\[\(left \+ y\) \* rows \+ top \+ x\] = tile\[x\]\[y\]/out[(left + x) * rows + top + y] = tile[y][x]/
