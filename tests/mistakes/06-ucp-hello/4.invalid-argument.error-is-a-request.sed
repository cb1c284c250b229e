# Looks only for NULL.
s/!UCS_PTR_IS_PTR\(result\)/result == NULL/
