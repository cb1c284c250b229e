# Takes the value before the receive is complete.
s/^( *)\*sender = next/\1const int early = value;\n&/
s/return value;/return early;/
