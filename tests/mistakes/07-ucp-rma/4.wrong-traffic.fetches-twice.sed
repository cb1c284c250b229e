# Fetches each node for its value, and again for its link.
s/sum \+= node.value;/& wait_for(worker, ucp_get_nbx(nodes.endpoint, \&node, sizeof node, address, nodes.key, NO_OPTIONS));/
