# Avoids the error entries by cancelling nothing.
s/fi_cancel\(.*/pending--;/
