# Offers more modes, and asks for a later version.
s/hints->mode = FI_CONTEXT;/hints->mode = FI_CONTEXT | FI_CONTEXT2; hints->domain_attr->mr_mode = FI_MR_VIRT_ADDR;/
s/RL_OFI_VERSION/FI_VERSION(1, 11)/
