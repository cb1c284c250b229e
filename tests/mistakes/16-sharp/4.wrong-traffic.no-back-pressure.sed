# Sends everything first.
s/ && sent - received < slots//
