# Receives into the buffer that is being sent.
s/0, incoming, count/0, data, count/
