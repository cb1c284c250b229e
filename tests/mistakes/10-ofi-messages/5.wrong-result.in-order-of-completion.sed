# Takes receives to complete in the order of their posting.
s/in\[context - receives\]/(void)context; static int next; in[next++ % count]/
s/^    ssize_t result;/& int next = 0;/
