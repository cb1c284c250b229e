# Takes any letter at all.
s/^( *)SENDER_BITS, &context/\1UINT64_MAX, \&context/
