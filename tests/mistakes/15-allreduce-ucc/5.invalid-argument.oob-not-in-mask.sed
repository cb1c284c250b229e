# Fills in the field, and leaves out its bit.
s/\.mask = UCC_TEAM_PARAM_FIELD_OOB, //
