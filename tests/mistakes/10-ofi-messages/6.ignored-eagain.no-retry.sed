# Only the second bug is mended.
s/while \(\(result = (fi_send.*)\) == -FI_EAGAIN\)/if ((result = 0, \1) == 1)/
