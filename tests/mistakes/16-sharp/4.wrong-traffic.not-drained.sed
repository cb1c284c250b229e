# Returns when the last fragment has gone.
s/while \(received < fragments\)/while (sent < fragments)/
