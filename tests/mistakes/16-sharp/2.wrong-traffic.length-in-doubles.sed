# Sends count bytes.
s/sum, bytes, node->self/sum, count, node->self/
