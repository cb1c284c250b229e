# Gives the bare offset on every provider.
s/inboxes\[r\].start \+ //
