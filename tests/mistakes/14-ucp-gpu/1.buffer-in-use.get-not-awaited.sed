# Copies up before the get is complete.
/^void get_staged/,$s/wait_for\(worker,/(void)(/
