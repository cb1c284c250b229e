# Supposes that a rank finishes the block with its own number.
s/(done = .*)rank \+ 1 - step/\1rank - step/
s/(next = .*)rank - step/\1rank - step - 1/
