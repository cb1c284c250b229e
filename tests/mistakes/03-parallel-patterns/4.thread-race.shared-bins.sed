# Lets the threads count into one array.
s/ reduction\(.*//
