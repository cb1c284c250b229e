# Overwrites the tiles while others are still reading them.
/everyone has finished/d
