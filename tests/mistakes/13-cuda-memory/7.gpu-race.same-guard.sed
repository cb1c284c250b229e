# Guards the write with the test of the read.
s/if \(left \+ y < columns && top \+ x < rows\)/if (top + y < rows \&\& left + x < columns)/
