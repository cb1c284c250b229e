# Pays t_s once for all the pieces.
s|pieces \* message\(cost, .*|message(cost, bytes);|
