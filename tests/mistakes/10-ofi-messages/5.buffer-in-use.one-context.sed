# Gives every send the same context.
s/&sends\[i\]/\&sends[0]/
