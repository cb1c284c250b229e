# Gives the flags for its own reads and writes.
s/FI_REMOTE_READ \| FI_REMOTE_WRITE/FI_READ | FI_WRITE/
