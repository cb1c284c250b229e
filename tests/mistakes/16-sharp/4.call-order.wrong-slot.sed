# Receives from the slot of the next fragment.
s/receive_result\(node, number/receive_result(node, sent/
