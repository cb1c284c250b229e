# Tags the answer with its receiver.
s/bytes, node->self/bytes, child/
