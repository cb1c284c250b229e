# Connects to itself.
s/\.address = theirs.bytes/.address = own.bytes/
