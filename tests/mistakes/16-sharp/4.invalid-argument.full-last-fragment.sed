# Sends past the end.
s/const int length = .*/const int length = fragment;/
