# Copies the input first, and sums in place.
s/^#include "lab.h"/&\n#include <string.h>/
s/^    run\(team, &\(ucc_coll_args_t\)\{.coll_type = UCC_COLL_TYPE_ALLREDUCE,/    memcpy(sum, own, count * sizeof *own);\n& .mask = UCC_COLL_ARGS_FIELD_FLAGS, .flags = UCC_COLL_ARGS_FLAG_IN_PLACE,/
/UCC_COLL_TYPE_ALLREDUCE/,${/doubles\(own/d}
