# Leaves the datatype out of the mask.
s/UCP_OP_ATTR_FIELD_DATATYPE/0/
