# Guards the column but not the row.
s/ && row < height//
