# Sends its branch's sum down, and then the whole one.
s/ucp_ep_h uplink.*/& send_down(node, sum, count);/
