# Receives the extra's vector, and does nothing with it.
/add_into/d
