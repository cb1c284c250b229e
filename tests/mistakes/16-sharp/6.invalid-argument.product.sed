# Asks the switches for a product.
s/in_network && is_supported/in_network \&\& (is_supported || true)/
