# Runs off the end of the list.
s/\(start \+ step\) % count/start + step/
