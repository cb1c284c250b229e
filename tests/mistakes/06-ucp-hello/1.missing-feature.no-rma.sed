# Asks only for tagged messages.
s/ \| UCP_FEATURE_RMA//
