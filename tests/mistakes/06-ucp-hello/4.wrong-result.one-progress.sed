# Makes progress once.
s/while \(\(status/if ((status/
