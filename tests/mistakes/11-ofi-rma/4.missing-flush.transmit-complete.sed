# Asks for a completion that says only that the network has the data.
s/FI_DELIVERY_COMPLETE/FI_TRANSMIT_COMPLETE/
