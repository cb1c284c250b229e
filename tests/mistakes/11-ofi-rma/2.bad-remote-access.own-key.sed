# Uses its own key at every target.
s/inboxes\[r\].key/inboxes[s->rank].key/
