# Leaves the type of endpoint open.
/ep_attr->type/d
