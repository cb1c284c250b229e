# Sends each finished block back to the rank that finished it.
/Allgather/,$s/step < size - 1/step < size/
