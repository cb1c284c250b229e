#include <math.h>
#include <ranklab/judge.h>

/* A case's size picks one of these. */
static const struct scene {
    const char *name;
    double words;
    double flops_per_byte;
    double gpu_bytes_per_second;
} scenes[] = {
    {"a long vector add", 1e8, 1.0 / 12, 1e12},
    {"a short vector add", 1e3, 1.0 / 12, 1e12},
    {"a matrix multiply", 1e7, 500, 1e12},
    {"a filter", 1e7, 12, 2e12},
    {"a vector add on a GPU with slow memory", 1e7, 1.0 / 12, 5.5e10},
};

static double about(rl_case *c, double value)
{
    return value * (0.8 + 0.4 * rl_random_unit(&c->random));
}

static double roofline(const double processor[2], const double job[4])
{
    return fmax(job[0] / processor[0], job[1] / processor[1]);
}

static void pose(rl_case *c, const char *name, const double cpu[2], const double gpu[2],
                 const double link[2], const double job[4])
{
    const int passes = rl_random_int(&c->random, 2, 9);
    rl_describe(c, "%s, passes = %d", name, passes);
    rl_give_doubles(c, 0, "cpu {flops/s, bytes/s}", cpu, 2);
    rl_give_doubles(c, 0, "gpu {flops/s, bytes/s}", gpu, 2);
    rl_give_doubles(c, 0, "link {s, bytes/s}", link, 2);
    rl_give_doubles(c, 0, "job {flops, bytes, in, out}", job, 4);
    rl_tell_all(c, "passes", passes);

    const double on_cpu = roofline(cpu, job), on_gpu = roofline(gpu, job);
    const double copies = link[0] + job[2] / link[1] + link[0] + job[3] / link[1];
    const double offloaded = copies + passes * on_gpu;
    int break_even = on_gpu < on_cpu;
    while (break_even > 0 && copies + break_even * on_gpu >= break_even * on_cpu)
        break_even++;
    /* The tolerance is absolute for values below 1, and the shortest time is nanoseconds. */
    rl_tolerate(c, 1e-12);
    rl_want_doubles(c, 0, "pass_seconds on the cpu", &on_cpu, 1);
    rl_want_doubles(c, 0, "pass_seconds on the gpu", &on_gpu, 1);
    rl_want_doubles(c, 0, "offload_seconds", &offloaded, 1);
    rl_want_ints(c, 0, "break_even_passes", &break_even, 1);
}

/* In powers of two, so that an exact tie is one in floating point too. */
static void pose_tie(rl_case *c, const char *name, double gpu_speed)
{
    pose(c, name, (double[]){1024, 1024}, (double[]){gpu_speed, gpu_speed}, (double[]){0.5, 1024},
         (double[]){1024, 1024, 512, 512});
}

void rl_judge_prepare(rl_case *c)
{
    const int count = sizeof scenes / sizeof *scenes;
    if (c->size >= count) {
        pose_tie(c, c->size == count ? "a tie at 4 passes" : "a GPU just as fast as the CPU",
                 c->size == count ? 2048 : 1024);
        return;
    }
    const struct scene *scene = &scenes[c->size];
    const double cpu[] = {about(c, 5e11), about(c, 1e11)};
    const double gpu[] = {about(c, 5e13), about(c, scene->gpu_bytes_per_second)};
    const double link[] = {about(c, 1e-5), about(c, 2.5e10)};
    const double words = round(about(c, scene->words));
    const double job[] = {12 * words * scene->flops_per_byte, 12 * words, 8 * words, 4 * words};
    pose(c, scene->name, cpu, gpu, link, job);
}
