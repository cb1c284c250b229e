# Mends only the put.
/^    wait_for\(worker, request\);/d
s/^    \/\/\| wait_for/wait_for/
