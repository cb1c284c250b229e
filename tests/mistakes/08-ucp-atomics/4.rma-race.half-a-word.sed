# Works on 4 bytes of the word.
s/make_contig\(sizeof reply\)/make_contig(4)/
