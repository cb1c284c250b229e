# Only the first bug is mended.
s/&entry, 1\)\) == -FI_EAGAIN/\&entry, 1)) != 1/
