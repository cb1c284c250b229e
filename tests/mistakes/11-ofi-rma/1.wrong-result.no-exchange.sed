# Fills in only its own entry.
s/rl_boot_exchange.*/all[s->rank] = own;/
