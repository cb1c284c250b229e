# Takes for granted that a message is there.
s/while \(ucp_tag_probe_nb/if (ucp_tag_probe_nb/
