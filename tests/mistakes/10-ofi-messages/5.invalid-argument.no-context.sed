# Gives the sends no context.
s/&sends\[i\]/NULL/
s/, sends\[MAX_PARCELS\]//
