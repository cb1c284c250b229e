# Lets the write announce itself.
s/fi_writemsg\(.*/fi_writedata(s->ep, data, bytes, NULL, 0, to, inbox.start, inbox.key, write.context));/
/notice = /,/next_completion/d
/char notice;/,/fi_recv/d
