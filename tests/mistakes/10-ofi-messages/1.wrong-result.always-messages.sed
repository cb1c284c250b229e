# Asks for FI_MSG whatever the caller wants.
s/hints->caps = caps/hints->caps = FI_MSG/
