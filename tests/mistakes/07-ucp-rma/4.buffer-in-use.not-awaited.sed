# Reads the node without waiting.
s/wait_for\(worker,/(/
s/sum \+= node.value/const struct node *volatile p = \&node; sum += p->value/
