# Waits for each read before the next.
s/&contexts\[reads\]\)\);/contexts)); next_completion(s);/
s/i < reads/i < 0/
