# Mends the sum alone.
s/ reduction\(max : longest\)//
