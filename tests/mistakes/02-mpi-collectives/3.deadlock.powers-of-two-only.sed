# Sends to places that do not exist.
s/ && place \+ have < size//
