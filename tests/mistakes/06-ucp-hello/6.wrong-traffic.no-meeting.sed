# Destroys the worker as soon as its own endpoints are closed.
/^    meet_others/d
