# Asks about device 0 whichever device is named.
s/, device\);/, 0);/
