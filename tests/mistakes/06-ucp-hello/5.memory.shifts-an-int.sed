# Shifts before it widens.
s/\(ucp_tag_t\)sender << 32/sender << 32/
