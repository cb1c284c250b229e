# Sets the bits that must match, as UCP would have it.
s/^( *)SENDER_BITS, &context/\1~SENDER_BITS, \&context/
