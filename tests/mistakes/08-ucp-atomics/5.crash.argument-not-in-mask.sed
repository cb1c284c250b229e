# Leaves the argument out of the mask.
/FIELD_CB \|$/s/ \|$/,/
/^ *UCP_AM_HANDLER_PARAM_FIELD_ARG,/d
s/ \| UCP_AM_HANDLER_PARAM_FIELD_ARG//
