# Leaves when the last row has gone out, before the results are in.
s/while \(busy > 0\)/while (next < rows)/
