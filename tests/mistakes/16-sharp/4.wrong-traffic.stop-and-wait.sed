# Waits for each result before the next fragment.
s/sent - received < slots/sent == received/
