# Passes one parcel at a time.
s/^void pass_parcels/static void pass_some/
$a void pass_parcels(rl_station *s, fi_addr_t to, const struct parcel *out, struct parcel *in, int count)\n{\n    for (int i = 0; i < count; i++)\n        pass_some(s, to, &out[i], &in[i], 1);\n}
