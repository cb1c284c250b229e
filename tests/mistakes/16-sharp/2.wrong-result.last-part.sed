# Keeps only the last child's vector.
s/add_into\(sum, part, count\)/memcpy(sum, part, bytes)/
