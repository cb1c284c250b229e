# Hands the kernel the host arrays.
s/>>>\(device_a, device_b,/>>>(a, b,/
