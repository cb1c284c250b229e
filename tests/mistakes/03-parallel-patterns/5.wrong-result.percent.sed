# Gives the efficiency in per cent.
s|return speed_up\(one, many\) /|return 100 * speed_up(one, many) /|
