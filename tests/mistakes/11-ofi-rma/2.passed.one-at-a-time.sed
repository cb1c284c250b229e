# Waits for each write before the next, with one context.
s/next_completion\(s\);/continue;/
s/&contexts\[r\]\)\);/contexts)); next_completion(s);/
