# Returns the bandwidth for t_w.
s|\.t_w = t_w|.t_w = 1 / t_w|
