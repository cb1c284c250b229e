# The mirror image.
s/(right = ).*/\1(rank + size - 1) % size;/
s/(left = ).*/\1(rank + 1) % size;/
s/size, rank (.*)\);/size, -rank \1);/
