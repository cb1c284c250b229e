# Reads the counter, and adds to it afterwards.
s/^( *)POST\(s, fi_fetch_atomic/\1POST(s, fi_read(s->ep, \&job, sizeof job, NULL, s->peers[0], place, board.key, \&context)); next_completion(s);\n&/
s/&one, 1, NULL, &job/\&one, 1, NULL, \&old/
s/uint64_t job;/uint64_t job, old;/
