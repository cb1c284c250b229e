# Takes the length in bytes for a count.
s|entry.len / sizeof\(int\)|entry.len|
