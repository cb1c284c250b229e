# Sends the whole struct.
s/sizeof invitation.address \+ length/sizeof invitation/
