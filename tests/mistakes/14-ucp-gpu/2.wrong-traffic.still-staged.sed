# Stages the put as before.
s/ucp_put_nbx\(target.endpoint, device/ucp_put_nbx(target.endpoint, (cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost), host)/
s/^#include "lab.h"/&\nstatic float host[30000];/
