/* UCP on simulated device memory, between two ranks. The argument names a scenario. */
#include <mpi.h>
#include <ranklab/stage_ucp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) ((condition) ? (void)0 : abort())

enum {
    COUNT = 5000,
    BYTES = COUNT * sizeof(int)
};

static const ucp_request_param_t plain = {};
static rl_rig rig;
static int *device;

__global__ void add_index(int *values, int base)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] += base + i;
}

static void expect_values(int base, int step)
{
    static int host[COUNT];
    cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost);
    for (int i = 0; i < COUNT; i++)
        EXPECT(host[i] == base + step * i);
}

/* The receiver's memory is never written but by UCP, and its kernel then reads it. */
static void messages(void)
{
    ucp_request_param_t typed = {};
    typed.op_attr_mask = UCP_OP_ATTR_FIELD_MEMORY_TYPE;
    typed.memory_type = UCS_MEMORY_TYPE_CUDA;
    if (rig.rank == 0) {
        cudaMemset(device, 0, BYTES);
        add_index<<<COUNT / 100, 100>>>(device, 7);
        cudaDeviceSynchronize();
        rl_rig_wait(rig.worker, ucp_tag_send_nbx(rig.endpoints[1], device, BYTES, 1, &typed));
    } else {
        rl_rig_wait(rig.worker, ucp_tag_recv_nbx(rig.worker, device, BYTES, 1, ~0ul, &typed));
        add_index<<<COUNT / 100, 100>>>(device, 1);
        expect_values(8, 2);
    }
}

/* Each rank fills the other's array in two halves, and reads one element back. */
static void remote(void)
{
    const int other = 1 - rig.rank;
    rl_rig_region region = rl_rig_map(&rig, device, BYTES, true);
    ucp_mem_attr_t given = {};
    given.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS;
    ucp_mem_query(region.memory, &given);
    EXPECT(given.address == device);
    int *source;
    cudaMalloc(&source, BYTES);
    cudaMemset(source, 0, BYTES);
    add_index<<<COUNT / 100, 100>>>(source, rig.rank);
    cudaDeviceSynchronize();
    rl_rig_share(&rig, &region);
    const rl_rig_part part = region.parts[other];
    for (int half = 0; half < 2; half++)
        rl_rig_wait(rig.worker,
                    ucp_put_nbx(rig.endpoints[other], source + half * COUNT / 2, BYTES / 2,
                                part.address + half * BYTES / 2, part.key, &plain));
    rl_rig_wait(rig.worker, ucp_worker_flush_nbx(rig.worker, &plain));
    int last = 0;
    rl_rig_wait(rig.worker, ucp_get_nbx(rig.endpoints[other], &last, sizeof last,
                                        part.address + BYTES - sizeof last, part.key, &plain));
    EXPECT(last == rig.rank + COUNT - 1);
    rl_rig_unmap(&rig, &region, NULL, 0);
    expect_values(other, 1);
}

static void receive_too_soon(void)
{
    cudaMemset(device, 0, BYTES);
    add_index<<<COUNT / 100, 100>>>(device, 0);
    ucp_tag_recv_nbx(rig.worker, device, BYTES, 1, ~0ul, &plain); /* <receive_too_soon> */
}

static void scattered(void)
{
    const ucp_dt_iov_t piece = {device, BYTES};
    ucp_request_param_t iov = {};
    iov.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE;
    iov.datatype = ucp_dt_make_iov();
    ucp_tag_send_nbx(rig.endpoints[0], &piece, 1, 1, &iov); /* <scattered> */
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"messages", messages},
                     {"remote", remote},
                     {"receive_too_soon", receive_too_soon},
                     {"scattered", scattered}};
    MPI_Init(&argc, &argv);
    rig = rl_rig_open(UCP_FEATURE_TAG | UCP_FEATURE_RMA);
    cudaMalloc(&device, BYTES);
    for (const auto &scenario : scenarios) {
        if (strcmp(argv[1], scenario.name) == 0) {
            scenario.run();
            printf("%s: ok\n", scenario.name);
        }
    }
    rl_rig_close(&rig);
    MPI_Finalize();
    return 0;
}
