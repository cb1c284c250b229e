# Blocks of 1,024.
s/threads = 256/threads = 1024/
