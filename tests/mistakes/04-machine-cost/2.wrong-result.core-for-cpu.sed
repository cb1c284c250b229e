# Returns the core's number, not its first CPU's.
s/hwloc_bitmap_first\(core->cpuset\)/core->logical_index/
