# Sends the whole sum down twice.
s/^ +send_down.*/& &/
