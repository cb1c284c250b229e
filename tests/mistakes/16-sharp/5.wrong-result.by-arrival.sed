# Keeps the vectors, in the order in which they came.
s/const int place = .*/const int place = i; receive_any(node, part, count);/
