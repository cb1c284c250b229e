# Adds to whatever malloc gave.
s/calloc\(count, sizeof \*sum\)/memset(malloc(bytes), 0x41, bytes)/
