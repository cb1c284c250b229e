# Gives the window's size in elements.
s/n \* sizeof\(int\)/n/
