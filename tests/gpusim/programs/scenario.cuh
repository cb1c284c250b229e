/* A test program is a set of named scenarios. It runs the one that it is given, or "all". */
#include <stdio.h>

static struct Scenario {
    const char *name;
    void (*run)();
} scenarios[64];
static int scenario_count;

#define SCENARIO(name)                                                                       \
    static void run_##name();                                                                \
    static const Scenario &entry_##name = scenarios[scenario_count++] = {#name, run_##name}; \
    static void run_##name()

#define CHECK(condition)   \
    ((condition) ? (void)0 \
                 : (printf("%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), exit(1)))

/* Device memory that holds 0, 1, 2... */
template <class T = int> static T *counting(int count)
{
    T *host = (T *)malloc(count * sizeof(T)), *device;
    for (int i = 0; i < count; i++)
        host[i] = i;
    CHECK(cudaMalloc(&device, count * sizeof(T)) == cudaSuccess);
    CHECK(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice) == cudaSuccess);
    free(host);
    return device;
}

template <class T> static T at(const T *device, int index = 0)
{
    T value;
    CHECK(cudaMemcpy(&value, device + index, sizeof value, cudaMemcpyDeviceToHost) == cudaSuccess);
    return value;
}

int main(int count, char **words)
{
    int ran = 0;
    for (int i = 0; count == 2 && i < scenario_count; i++) {
        if (strcmp(words[1], scenarios[i].name) == 0 || strcmp(words[1], "all") == 0) {
            scenarios[i].run();
            ran++;
        }
    }
    CHECK(ran > 0);
    printf("%s: ok\n", words[1]);
}
