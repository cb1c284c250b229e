# Receives count bytes.
s/part, bytes, child/part, count, child/
