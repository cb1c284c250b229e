# Publishes 0 on every provider.
s/by_address \? \(uintptr_t\)base : 0/0/
/const int by_address/d
