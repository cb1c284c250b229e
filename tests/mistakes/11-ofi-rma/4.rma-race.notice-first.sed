# Sends the notice ahead of the write.
/notice = /,/next_completion/d
s/^    POST\(s, fi_writemsg/POST(s, fi_inject(s->ep, "!", 1, to));\n&/
