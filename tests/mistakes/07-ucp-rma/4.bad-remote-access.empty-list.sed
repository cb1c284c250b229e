# Fetches before it looks at the index.
s/for \(int at = first; at != -1;/for (int at = first, n = 0; n++ == 0 || at != -1;/
