# Reads only the first node.
s/at = node.next/at = -1/
