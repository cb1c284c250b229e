# Publishes the virtual address on every provider.
s/by_address \? \(uintptr_t\)base : 0/(uintptr_t)base/
/const int by_address/d
