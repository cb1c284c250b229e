# Binds the queue for one direction.
s/FI_TRANSMIT \| FI_RECV/FI_TRANSMIT/
