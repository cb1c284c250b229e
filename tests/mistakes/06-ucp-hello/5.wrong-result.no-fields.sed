# Adds the sender to the kind.
s/sender << 32 \|/sender +/
s/tag_of\(0, kind\), KIND_BITS/0, 0/
