# Gives both loops the same chunks.
s/schedule\(static\)/schedule(static, n \/ 16 + 1)/
