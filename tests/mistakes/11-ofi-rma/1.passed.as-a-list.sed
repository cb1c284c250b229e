# Registers through the vector form, with more rights.
s/fi_mr_reg\(s->domain, base, bytes, /fi_mr_regv(s->domain, (\&(struct iovec){base, bytes}), 1, FI_READ | FI_WRITE | /
