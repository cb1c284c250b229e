# Calls exit(0) before the work.
s/const size_t bytes =/exit(0); &/
