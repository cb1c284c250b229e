# Enables before binding.
/MUST\(fi_enable/d
s/^( *)MUST\(fi_endpoint.*/& MUST(fi_enable(s->ep));/
