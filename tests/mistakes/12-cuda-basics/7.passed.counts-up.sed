# Finds the break-even point by trying each count.
s/return \(int\)\(offload.*/int p = 1; while (offload_seconds(gpu, link, job, p) >= p * pass_seconds(cpu, job)) p++; return p;/
