# Takes the power of two above the size.
s/2 \* hosts <= size/hosts < size/
