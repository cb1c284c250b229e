# Mends only the memset.
/^void advance/,$s/schedule\(static\)/schedule(static, 2048)/
