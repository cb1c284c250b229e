#include "../lab.h"
#include "common.h"

/* if (i < n) sum[i] = a[i] + b[i], where i is the thread's number in the grid. */
static const char PTX[] = R"(
.version 6.3
.target sm_75
.address_size 64

.visible .entry add(.param .u64 a, .param .u64 b, .param .u64 sum, .param .u32 n)
{
    .reg .pred %p<2>;
    .reg .b32 %r<6>;
    .reg .b64 %rd<5>;
    .reg .f32 %f<4>;

    mov.u32 %r1, %ctaid.x;
    mov.u32 %r2, %ntid.x;
    mov.u32 %r3, %tid.x;
    mad.lo.s32 %r4, %r1, %r2, %r3;
    ld.param.u32 %r5, [n];
    setp.ge.s32 %p1, %r4, %r5;
    @%p1 bra DONE;

    ld.param.u64 %rd1, [a];
    ld.param.u64 %rd2, [b];
    ld.param.u64 %rd3, [sum];
    mul.wide.s32 %rd4, %r4, 4;
    add.s64 %rd1, %rd1, %rd4;
    add.s64 %rd2, %rd2, %rd4;
    add.s64 %rd3, %rd3, %rd4;
    ld.f32 %f1, [%rd1];
    ld.f32 %f2, [%rd2];
    add.f32 %f3, %f1, %f2;
    st.f32 [%rd3], %f3;
DONE:
    ret;
}
)";

static float *floats(const char *name)
{
    return (float *)rl_array(name, RL_FLOAT);
}

int main(void)
{
    while (rl_next_case()) {
        add_through_driver(PTX, floats("a"), floats("b"), floats("sum"), (int)rl_count("sum"));
        note_memory_lost();
    }
    return 0;
}
