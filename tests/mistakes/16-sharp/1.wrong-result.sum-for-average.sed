# Forgets to divide.
s| / hosts;|;|
