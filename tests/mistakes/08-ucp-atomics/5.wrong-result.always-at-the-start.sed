# Copies every entry to the log's start.
s/values\[log->length\]/values[0]/
