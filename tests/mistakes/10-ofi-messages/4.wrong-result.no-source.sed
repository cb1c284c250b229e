# The server leaves out FI_SOURCE.
s/service, FI_SOURCE/service, 0/
