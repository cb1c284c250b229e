# Does not offer FI_CONTEXT.
/hints->mode/d
