# Takes A's block to be as wide as the panel.
s/a\[i \* in_a.count \+/a[i * depth +/
