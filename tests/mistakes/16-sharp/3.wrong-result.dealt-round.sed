# Deals the children out like cards.
s|above \+ i / radix|above + i % ((width + radix - 1) / radix)|
