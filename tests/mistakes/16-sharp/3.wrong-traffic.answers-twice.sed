# The root's answer goes down twice.
s/^    send_down.*/& if (node->first_child == 0) send_down(node, sum, count);/
