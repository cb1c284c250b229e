/* Threads of every kind. The real runtimes' output is the measure for a modelled machine's. */
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <mutex>
#include <omp.h>
#include <queue>
#include <semaphore.h>
#include <shared_mutex>
#include <thread>
#include <vector>

#define SHOW(value) std::printf("line %d: %lld\n", __LINE__, (long long)(value))

static void loops()
{
    long sum = 0, last = 0;
    double product = 1;
    unsigned long long in_order = 0;
    int owners[100];
#pragma omp parallel for schedule(dynamic, 3) reduction(+ : sum) reduction(* : product) lastprivate(last)
    for (long i = 50; i > -50; i -= 7) {
        sum += i * i;
        product *= 2;
        last = i;
    }
    SHOW(sum + product + last);
#pragma omp parallel
    {
#pragma omp for schedule(guided) nowait
        for (unsigned long long i = ~0ULL - 99; i < ~0ULL; i++) {
#pragma omp atomic
            sum += ~i;
        }
#pragma omp for schedule(runtime) ordered
        for (int i = 0; i < 40; i++)
            if (i % 3 != 0) {
#pragma omp ordered
                in_order = in_order * 31 + i;
            }
#pragma omp for schedule(static, 4) ordered
        for (int i = 0; i < 100; i++) {
#pragma omp ordered
            in_order = in_order * 31 + (owners[i] = omp_get_thread_num());
        }
    }
    SHOW(sum);
    SHOW(in_order);
}

static void regions()
{
    int total = 0, nested = 0;
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
#pragma omp parallel num_threads(3)
    {
        int copied = 0;
#pragma omp single copyprivate(copied)
        copied = 5;
#pragma omp critical(total)
        total += copied * omp_get_num_threads();
#pragma omp barrier
#pragma omp sections reduction(+ : total)
        {
#pragma omp section
            total += 100;
#pragma omp section
            total += 1000;
        }
#pragma omp parallel
        {
            omp_set_nest_lock(&lock);
            nested += omp_test_nest_lock(&lock) + omp_get_level() + omp_get_ancestor_thread_num(1);
            omp_unset_nest_lock(&lock);
            omp_unset_nest_lock(&lock);
        }
    }
    SHOW(total);
    SHOW(nested);
}

static long fibonacci(int n)
{
    long a, b;
    if (n < 2)
        return n;
#pragma omp task shared(a)
    a = fibonacci(n - 1);
#pragma omp task shared(b) final(n < 5)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static void tasks()
{
    long chain = 1, seen[20] = {0}, squares[100];
#pragma omp parallel
#pragma omp single
    {
        SHOW(fibonacci(14));
        std::vector<int> copied(3, 2);
        for (int i = 0; i < 20; i++) {
#pragma omp task depend(inout : chain) firstprivate(copied)
            chain = chain * 3 + i * copied[1];
#pragma omp task depend(in : chain)
            seen[i] = chain;
        }
#pragma omp taskloop grainsize(7)
        for (int i = 99; i >= 0; i--)
            squares[i] = i * i;
        SHOW(squares[0] + squares[50] + squares[99]);
    }
    SHOW(seen[3] + seen[19]);
}

static void standard_threads()
{
    std::mutex mutex;
    std::shared_mutex readers;
    std::condition_variable changed;
    std::queue<int> queue;
    std::atomic<bool> flag{false};
    std::once_flag once;
    pthread_barrier_t barrier;
    sem_t finished;
    pthread_barrier_init(&barrier, nullptr, 3);
    sem_init(&finished, 0, 0);
    long sum = 0;
    std::vector<std::thread> threads;
    for (int i = 0; i < 3; i++)
        threads.emplace_back([&] {
            std::call_once(once, [&] {
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
                sum = 1000;
            });
            while (!flag)
                continue;
            for (int taken = 0; taken < 10; taken++) {
                std::unique_lock<std::mutex> held(mutex);
                changed.wait(held, [&] { return !queue.empty(); });
                std::lock_guard<std::shared_mutex> writing(readers);
                sum += queue.front();
                queue.pop();
            }
            pthread_barrier_wait(&barrier);
            std::shared_lock<std::shared_mutex> reading(readers);
            sem_post(&finished);
        });
    flag = true;
    for (int i = 0; i < 30; i++) {
        std::lock_guard<std::mutex> held(mutex);
        queue.push(i);
        changed.notify_one();
    }
    for (int i = 0; i < 3; i++)
        sem_wait(&finished);
    for (std::thread &thread : threads)
        thread.join();
    SHOW(sum);
    SHOW(std::async(std::launch::async, [] { return 42; }).get());
    std::unique_lock<std::mutex> held(mutex);
    SHOW(changed.wait_for(held, std::chrono::milliseconds(2), [] { return false; }));
}

int main()
{
    loops();
    regions();
    tasks();
    standard_threads();
}
