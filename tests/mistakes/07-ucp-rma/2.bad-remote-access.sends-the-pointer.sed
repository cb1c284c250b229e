# Sends the pointer to the packed key.
s/memcpy\(invitation.key, packed, length\)/memcpy(invitation.key, \&packed, sizeof packed)/
