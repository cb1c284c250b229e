# Reads only half of the entries.
s/pending = 2 \* count/pending = count/
s/struct fi_context receives/static &/
