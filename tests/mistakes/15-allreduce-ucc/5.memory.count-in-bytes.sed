# Counts bytes, as UCP does.
s/\{buffer, count,/{buffer, count * sizeof(double),/
