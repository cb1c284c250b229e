# Takes init for the start.
/ucc_collective_post/d
/check\(ucc_collective_test/d
