# Sends up count bytes.
s/uplink, sum, bytes/uplink, sum, count/
