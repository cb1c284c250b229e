# Cures the races by having no threads.
/^#pragma/d
