# Rank 0 serves every extra, one after another.
s/rank - hosts/0/
/const int extra/d
s/if \(extra < size\)/for (int extra = hosts; rank == 0 \&\& extra < size; extra++)/
