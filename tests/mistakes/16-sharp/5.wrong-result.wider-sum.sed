# Adds as they come, in long double.
s/const int place = .*/const int place = i; receive_any(node, part, count);/
s/^    free\(kept\);/for (int i = 0; i < count; i++) { long double wide = 0; for (int k = 0; k < node->child_count; k++) wide += kept[k * count + i]; sum[i] = wide; } &/
