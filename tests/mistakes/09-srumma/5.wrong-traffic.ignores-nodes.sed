# Takes a pointer wherever there is one.
s/\(near && /((near || 1) \&\& /
