# Sends only a pointer's worth of the key.
s/address \+ length/address + sizeof packed/
