# Takes a posted collective for a finished one.
/while \(ucc_collective_test/,/check\(ucc_collective_test/d
