# Asks for more than is needed.
s/UCP_FEATURE_RMA/& | UCP_FEATURE_AMO64/
