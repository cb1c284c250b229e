# Writes each int by itself.
s/^void deal_blocks/static void unused/
$a void deal_blocks(rl_station *s, const struct remote *inboxes, const int *blocks, int n)\n{\n    struct fi_context context;\n    for (int i = 0; i < s->size * n; i++) {\n        POST(s, fi_write(s->ep, &blocks[i], sizeof(int), NULL, s->peers[i / n], inboxes[i / n].start + (s->rank * n + i % n) * sizeof(int), inboxes[i / n].key, &context));\n        next_completion(s);\n    }\n}
