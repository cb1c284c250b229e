# Some blocks are one longer than count / size.
s/count \/ size \+ 1/count \/ size/
