# Adds to only 4 bytes.
s/contig\(sizeof one\)/contig(sizeof(int))/
