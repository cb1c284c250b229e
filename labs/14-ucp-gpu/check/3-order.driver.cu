#include "common.h"

static void run(const rl_rig *rig)
{
    const rl_device_floats out("device (put)"), in("device (get)"), written("target"),
        read("source");
    cudaStream_t stream;
    rl_require_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
    rl_rig_region inbox = map_array(rig, written.device, written.count);
    rl_rig_region shelf = map_array(rig, read.device, read.count);
    const remote target = open_next(rig, &inbox), source = open_next(rig, &shelf);
    square_then_put(rig->worker, stream, target, out.device, out.count);
    rl_boot_barrier();
    get_then_square(rig->worker, stream, source, in.device, in.count);
    /* In the stream, and with no other wait, as the function's comment promises. */
    rl_require_cuda(cudaMemcpyAsync(rl_array("device (get)", RL_FLOAT), in.device,
                                    in.count * sizeof(float), cudaMemcpyDeviceToHost, stream),
                    "copying an answer to the host");
    rl_require_cuda(cudaStreamSynchronize(stream), "running the kernel");
    close_regions(rig, &inbox, &shelf);
    written.hand_back();
    rl_require_cuda(cudaStreamDestroy(stream), "destroying a stream");
}

int main(void)
{
    return drive(run);
}
