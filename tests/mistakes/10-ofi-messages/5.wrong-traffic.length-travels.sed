# Sends the length along with the items.
s/in\[i\].items, sizeof in\[i\].items/\&in[i], sizeof in[i]/
s/out\[i\].items, bytes/\&out[i], bytes + sizeof(int)/
s/in\[context - receives\].length = .*/(void)context;/
