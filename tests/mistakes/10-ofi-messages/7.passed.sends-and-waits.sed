# Uses fi_tsend, and the other half of the tag.
s/\(uint64_t\)topic << 32 \| sender/(uint64_t)sender << 32 | topic/
s/= 0xffffffff;/= 0xffffffff00000000;/
s/\.tag & SENDER_BITS/.tag >> 32/
s/const uint64_t tag = .*/& struct fi_context context;/
s/fi_tinject\(s->ep, &value, sizeof value, to, tag\)/fi_tsend(s->ep, \&value, sizeof value, NULL, to, tag, \&context)/
/fi_tsend/,/MUST/s/MUST\(result\);/& next_entry(s);/
