# Looks only for an error.
s/!UCS_PTR_IS_PTR/UCS_PTR_IS_ERR/
