# Gives an offset for the address.
s/table.address \+ //
