# Treats every switch as the root.
s/node->parent != NO_PARENT/0/
