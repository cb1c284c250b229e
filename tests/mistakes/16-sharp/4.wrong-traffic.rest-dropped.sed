# Leaves out the short fragment.
s|\(count \+ fragment - 1\) / fragment|count / fragment|
