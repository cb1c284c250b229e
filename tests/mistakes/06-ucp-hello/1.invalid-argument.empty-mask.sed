# Leaves the features out of the mask.
s/UCP_PARAM_FIELD_FEATURES/0/
