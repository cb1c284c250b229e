/* Code that is awkward to add counting to. What it prints must not change when it is counted. */
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

enum {
    COUNT = 20000
};

static _Thread_local int own[64];
static jmp_buf way_out;

/* The flags of one comparison serve after other loads and stores. */
APART static long choose(const int *a, const double *x, long *b, int count)
{
    long sum = 0;
    for (int i = 1; i < count; i++) {
        const int order = (a[i] > a[i - 1]) - (a[i] < a[i - 1]);
        b[a[i] % count] = order < 0 ? b[i] : b[i - 1] + (x[i] == x[i - 1]);
        sum += b[i] > 3 ? a[a[i] % count] : order;
    }
    return sum;
}

APART static uint64_t carry(const uint64_t *words, int count)
{
    unsigned __int128 sum = 0;
    for (int i = 0; i + 1 < count; i++)
        sum += (unsigned __int128)words[i] * ~words[i + 1];
    return (uint64_t)(sum >> 64) ^ (uint64_t)sum;
}

APART static int dispatch(const int *a, int count)
{
    unsigned state = 1;
    for (int i = 0; i < count; i++)
        switch (a[i] % 6) {
        case 0:
            state += a[i / 2];
            break;
        case 1:
            state *= 3;
            break;
        case 2:
            state ^= own[a[i] % 64]++;
            break;
        case 3:
            state /= 2;
            break;
        case 4:
            state -= a[count - 1 - i];
            break;
        default:
            state = ~state;
        }
    return (int)(state % 100000);
}

/* An aligned array of no fixed size, with arguments on the stack, takes a scratch register. */
APART static double realign(int count, ...)
{
    _Alignas(64) volatile double fixed[8] = {0};
    double values[count + 1], sum = 0;
    va_list arguments;
    va_start(arguments, count);
    for (int i = 0; i < count; i++)
        fixed[i % 8] += values[i] = va_arg(arguments, double);
    va_end(arguments);
    for (int i = 0; i < count; i++)
        sum += values[i] * fixed[i % 8];
    return sum;
}

APART static void leave(int depth)
{
    if (depth > 0)
        leave(depth - 1);
    if (depth == 0)
        longjmp(way_out, 7);
}

#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
static double
mix(const double *x, _Atomic long *counter, int count)
{
    long double exact = 0;
    double parts[4] = {0};
    for (int i = 0; i + 3 < count; i += 4) {
        for (int j = 0; j < 4; j++)
            parts[j] += x[i + j];
        exact += (long double)x[i] * (long double)atomic_fetch_add(counter, 2);
        long seen = atomic_load(counter);
        parts[0] += atomic_compare_exchange_strong(counter, &seen, seen - 1);
        __asm__ volatile("" ::: "memory");
    }
    return (double)exact + parts[0] + parts[1] + parts[2] + parts[3];
}

static int by_value(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static size_t use_heap(void)
{
    char *text = NULL;
    size_t length = 0;
    for (size_t room = 8; room < 1 << 23; room *= 3) {
        text = realloc(text, room); // NOLINT(bugprone-suspicious-realloc-usage)
        memset(text + length, 'a' + (int)(room % 7), room - length - 1);
        text[length = room - 1] = '\0';
    }
    size_t sum = strlen(text) + (size_t)text[length / 5];
    free(text);
    for (size_t bytes = 24; bytes < 1 << 23; bytes *= 5)
        for (int round = 0; round < 2; round++) {
            volatile char *zeros = calloc(bytes, 1), *line = aligned_alloc(256, 256 * bytes / 24);
            sum += (size_t)(zeros[0] + zeros[bytes - 1]) + (uintptr_t)line % 256;
            zeros[0] = zeros[bytes - 1] = 1;
            free((void *)zeros);
            free((void *)line);
        }
    volatile size_t too_much = SIZE_MAX / 4;
    void *volatile none = malloc(too_much);
    return sum + (none == NULL && errno == ENOMEM);
}

int main(void)
{
    static int a[COUNT];
    static double x[COUNT];
    static uint64_t words[COUNT];
    static double (*volatile const functions[])(double) = {sin, exp, sqrt};
    long *b = calloc(COUNT, sizeof *b);
    _Atomic long counter = 0;
    for (int i = 0; i < COUNT; i++)
        x[i] = round(1024 * functions[i % 3]((a[i] = (int)(i * 7919L % 10007)) % 5));
    for (int i = 0; i < COUNT; i++)
        words[i] = a[i] * UINT64_C(0x9e3779b97f4a7c15);
    printf("choose %ld\n", choose(a, x, b, COUNT));
    printf("carry %llu\n", (unsigned long long)carry(words, COUNT));
    printf("dispatch %d\n", dispatch(a, COUNT));
    printf("realign %g\n", realign(10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.));
    printf("mix %.17g\n", mix(x, &counter, COUNT));
    printf("heap %zu\n", use_heap());
    qsort(a, COUNT, sizeof *a, by_value);
    if (setjmp(way_out) == 0)
        leave(5);
    printf("median %d\n", a[COUNT / 2]);
    return 0;
}
