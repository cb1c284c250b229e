# Returns Amdahl's time, not its inverse.
s|return 1 / \(serial|return (serial|
