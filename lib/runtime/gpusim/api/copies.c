/* Copying and filling memory. */
#include "gpusim/api/api.h"
#include "trace/device.h"

enum side {
    ON_HOST,
    ON_DEVICE,
    EITHER
};

/* One end of a copy. Ordinary host memory has no region. */
struct end {
    struct gs_region *region;
    uint8_t *bytes;
    uint64_t offset;
};

static void check_side(const struct gs_region *region, enum side side, const char *role)
{
    const char *advice = "The order is cudaMemcpy(to, from, bytes, direction), and the direction "
                         "must say where the two pointers lead.";
    if (side == ON_DEVICE && region == NULL)
        gs_fail_call("gpu-wrong-space",
                     gs_format("needs device memory as its %s, but is given a host pointer", role),
                     advice);
    if (side == ON_HOST && region != NULL && !gs_host_may_use(region))
        gs_fail_call("gpu-wrong-space",
                     gs_format("needs host memory as its %s, but is given a device pointer", role),
                     advice);
}

static struct end find_end(const void *pointer, size_t size, enum side side, const char *role)
{
    const uint64_t address = (uintptr_t)pointer;
    struct gs_region *region = gs_region_near(address);
    check_side(region, side, role);
    if (region == NULL)
        return (struct end){.bytes = (uint8_t *)pointer};
    if (!gs_holds(region, address, size)) {
        const uint64_t miss = address < region->address ? address : address + size - 1;
        gs_fail_call("gpu-out-of-bounds",
                     gs_format("is given %zu bytes, and its %s reaches a byte %s", size, role,
                               gs_describe_miss(region, miss)),
                     "Compare the size with the one that was allocated. Both count bytes.");
    }
    return (struct end){region, region->bytes + (address - region->address),
                        address - region->address};
}

static void touch(struct gs_work *work, struct end end, size_t size, bool writes)
{
    if (end.region == NULL)
        return;
    const struct gs_span span = {end.region, end.offset, end.offset + size, writes};
    const struct gs_work *conflict = gs_find_conflict(work->unordered, span, false);
    if (conflict != NULL)
        gs_fail_call("gpu-missing-sync",
                     gs_format("%s %s that %s, in another stream, may still be using",
                               writes ? "writes to" : "reads", gs_describe_region(end.region),
                               gs_describe_work(conflict)),
                     "Streams do not wait for each other. Put both in one stream, or order them "
                     "with cudaEventRecord and cudaStreamWaitEvent.");
    gs_add_span(work, span);
}

static void carry_written(struct end to, struct end from, size_t size)
{
    if (to.region == NULL || to.region->written == NULL)
        return;
    if (from.region != NULL && from.region->written != NULL)
        memmove(to.region->written + to.offset, from.region->written + from.offset, size);
    else
        gs_mark_written(to.region, to.offset, size);
}

static cudaError_t copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                        cudaStream_t stream, bool waits)
{
    static const struct {
        enum side from, to;
    } directions[] = {
        [cudaMemcpyHostToHost] = {ON_HOST, ON_HOST},
        [cudaMemcpyHostToDevice] = {ON_HOST, ON_DEVICE},
        [cudaMemcpyDeviceToHost] = {ON_DEVICE, ON_HOST},
        [cudaMemcpyDeviceToDevice] = {ON_DEVICE, ON_DEVICE},
        [cudaMemcpyDefault] = {EITHER, EITHER},
    };
    if (kind >= GS_COUNT(directions))
        return gs_error(cudaErrorInvalidMemcpyDirection);
    if (!gs_is_stream(stream))
        return gs_error(cudaErrorInvalidResourceHandle);
    if (size == 0 || to == NULL || from == NULL)
        return gs_error(size == 0 ? cudaSuccess : cudaErrorInvalidValue);
    const struct end target = find_end(to, size, directions[kind].to, "destination");
    const struct end source = find_end(from, size, directions[kind].from, "source");
    gs_note_call();
    if (rl_filler_of != NULL && rl_filler_of(source.bytes) != 0)
        gs_fail_call(
            "buffer-in-use", "reads a buffer that a get or a receive is still filling",
            "The data is there only once that operation is complete, so wait for it first.");
    struct gs_work *work = gs_begin_work(stream, gs_caller.name);
    touch(work, source, size, false);
    touch(work, target, size, true);
    memmove(target.bytes, source.bytes, size);
    carry_written(target, source, size);
    /* A copy into memory that is not pinned is over when it returns, whatever its name. */
    if (waits || target.region == NULL)
        gs_host_wait(gs_past_of(stream));
    else
        gs_end_work(work);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
    GS_CALL();
    return copy(to, from, size, kind, NULL, true);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    GS_CALL();
    return copy(to, from, size, kind, stream, false);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind)
{
    GS_CALL();
    cudaError_t error =
        gs_error(width > to_pitch || width > from_pitch ? cudaErrorInvalidPitchValue : cudaSuccess);
    for (size_t row = 0; row < height && error == cudaSuccess; row++)
        error = copy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width,
                     kind, NULL, true);
    return error;
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind kind)
{
    GS_CALL();
    const struct gs_region *region = gs_variable_at(symbol);
    if (region == NULL)
        return gs_error(cudaErrorInvalidSymbol);
    return copy((void *)(region->address + offset), from, size, kind, NULL, true);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    GS_CALL();
    const struct gs_region *region = gs_variable_at(symbol);
    if (region == NULL)
        return gs_error(cudaErrorInvalidSymbol);
    return copy(to, (void *)(region->address + offset), size, kind, NULL, true);
}

cudaError_t cudaMemsetAsync(void *pointer, int byte, size_t size, cudaStream_t stream)
{
    GS_CALL();
    if (!gs_is_stream(stream))
        return gs_error(cudaErrorInvalidResourceHandle);
    if (size == 0 || pointer == NULL)
        return gs_error(size == 0 ? cudaSuccess : cudaErrorInvalidValue);
    if (gs_region_near((uintptr_t)pointer) == NULL)
        gs_fail_call("gpu-wrong-space", "is given a host pointer", "Fill host memory with memset.");
    const struct end target = find_end(pointer, size, ON_DEVICE, "destination");
    struct gs_work *work = gs_begin_work(stream, gs_caller.name);
    touch(work, target, size, true);
    memset(target.bytes, byte, size);
    gs_mark_written(target.region, target.offset, size);
    gs_end_work(work);
    return cudaSuccess;
}

/* CUDA promises to wait only for memory that the host can see; waiting always hides no result. */
cudaError_t cudaMemset(void *pointer, int byte, size_t size)
{
    GS_CALL();
    const cudaError_t error = cudaMemsetAsync(pointer, byte, size, NULL);
    gs_host_wait(gs_past_of(NULL));
    return error;
}
