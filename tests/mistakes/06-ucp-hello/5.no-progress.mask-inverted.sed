# Puts the mask's ones over the bits that may differ.
s/, KIND_BITS, 0/, ~KIND_BITS, 0/
