# Reads each int by itself.
s/const int length = .*/const int length = 1;/
s/&contexts\[reads\]\)\);/contexts)); next_completion(s);/
s/i < reads/i < 0/
