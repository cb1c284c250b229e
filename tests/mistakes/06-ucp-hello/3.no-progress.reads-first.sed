# Reads before it has written.
s/^    write_all\(socket, &own/size_t early; read_all(socket, \&early, sizeof early); &/
