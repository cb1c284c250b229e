# Returns UCP's copy after releasing it.
s/malloc\(copy.length\)/address/
/memcpy/d
