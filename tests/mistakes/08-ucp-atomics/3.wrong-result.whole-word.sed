# Asks whether the whole word was 0.
s/ & flag\) == 0/) == 0/
