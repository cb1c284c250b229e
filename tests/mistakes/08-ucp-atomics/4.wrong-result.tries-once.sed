# Does not look at what it found.
s/while \(exchange/if (exchange/
