# Keeps the old value in 32 bits.
s/static uint64_t apply/static uint32_t apply/
