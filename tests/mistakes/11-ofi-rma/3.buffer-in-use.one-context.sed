# Gives every read the same context.
s/&contexts\[reads\]/contexts/
