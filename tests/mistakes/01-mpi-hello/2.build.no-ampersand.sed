# Passes the variable where its address is due.
s/&rank/rank/
