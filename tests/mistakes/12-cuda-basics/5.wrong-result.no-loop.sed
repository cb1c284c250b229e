# Each thread does only its first element.
s/for \(int i = first; i < n; i \+= stride\)/const int i = first; if (i < n)/
