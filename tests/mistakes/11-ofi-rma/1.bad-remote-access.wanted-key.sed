# Publishes the key that it asked for.
s/fi_mr_key\(mr\)/wanted_key/
