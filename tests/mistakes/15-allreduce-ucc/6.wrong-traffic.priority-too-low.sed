# Raises UCC, but not above tuned.
s/"100"/"20"/
