# Lets the number equal to total through.
s/task >= /task > /
