/* Every way to order threads, in a correct program. It adds its input to the file `log`.
 * Run again in the same folder, it would make `second` and remove `log`. */
#include <mpi.h>

#include <atomic>
#include <cassert>
#include <condition_variable>
#include <cstdio>
#include <fstream>
#include <future>
#include <iostream>
#include <mutex>
#include <thread>
#include <vector>

/* Declared here, since the linter's compiler may have no <omp.h>. */
extern "C" int omp_get_thread_num();

static void loops()
{
    long sum = 0, bins[4] = {}, steps[20] = {}, order = 0, last = 0;
    double real = 0;
    std::vector<int> seen(103);
#pragma omp parallel
    {
#pragma omp for reduction(+ : sum, real, bins[:4]) lastprivate(last) schedule(guided)
        for (int i = 0; i < 100; i++)
            sum += i, real += i, bins[i % 4]++, last = i;
#pragma omp for schedule(dynamic, 7)
        for (int i = 102; i >= 0; i -= 2)
            seen[i]++;
#pragma omp for schedule(dynamic, 5) nowait
        for (size_t i = 1; i < seen.size(); i += 2)
            seen[i] += seen[i - 1];
#pragma omp for ordered schedule(dynamic)
        for (int i = 0; i < 10; i++)
#pragma omp ordered
            order = 2 * order + 1;
#pragma omp for ordered(1)
        for (int i = 1; i < 20; i++) {
#pragma omp ordered depend(sink : i - 1)
            steps[i] = steps[i - 1] + 1;
#pragma omp ordered depend(source)
        }
        int own = 0;
#pragma omp single copyprivate(own)
        own = 5;
#pragma omp critical(total)
        last += own - 5;
#pragma omp sections
        {
#pragma omp section
            sum++;
#pragma omp section
            real++;
        }
#pragma omp single
        real += static_cast<double>(sum);
    }
    assert(sum == 4951 && real == 9902 && bins[3] == 25 && order == 1023 && last == 99);
    assert(seen == std::vector<int>(103, 1) && steps[19] == 19);
}

static int fibonacci(int n)
{
    int a = n, b = 0;
#pragma omp task shared(a) if (n > 4)
    a = n < 2 ? n : fibonacci(n - 1);
#pragma omp task shared(b)
    b = n < 2 ? 0 : fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

static void tasks()
{
    int scratch[40] = {}, chain = 0, by_thread[256] = {};
    std::vector<int> copied(3), squares(50);
#pragma omp parallel
#pragma omp single
    {
        for (int i = 0; i < 2000; i++)
#pragma omp task firstprivate(scratch, copied)
            scratch[3] += copied[1] = by_thread[omp_get_thread_num()]++;
        for (int i = 0; i < 20; i++)
#pragma omp task depend(inout : chain)
            chain++;
#pragma omp taskwait depend(in : chain)
        assert(chain == 20);
#pragma omp taskloop grainsize(4) firstprivate(copied)
        for (int i = 0; i < 50; i++)
            squares[i] = copied[0] = i * i;
        assert(squares[49] == 2401 && fibonacci(10) == 55);
    }
}

static void flag_with_flush()
{
    int data = 0, flag = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        data = 1;
#pragma omp flush
#pragma omp atomic write
        flag = 1;
    } else {
        for (int is_set = 0; is_set == 0; std::this_thread::yield())
#pragma omp atomic read
            is_set = flag;
#pragma omp flush
        assert(data == 1);
    }
}

static void standard_library()
{
    std::mutex lock;
    std::condition_variable changed;
    std::once_flag once;
    std::atomic<bool> is_ready{false};
    int count = 0, first = 0, data = 0;
    const auto work = [&] {
        std::call_once(once, [&] { first = 1; });
        std::unique_lock<std::mutex> held(lock);
        count += first;
        changed.notify_all();
        changed.wait(held, [&] { return count == 2; });
    };
    std::thread other([&] { data = 1, is_ready = true, work(); });
    while (!is_ready)
        std::this_thread::yield();
    assert(data == 1);
    std::async(std::launch::async, work).get();
    other.join();
}

/* Rank 0's threads are ordered by nothing but a message that rank 1 sends back. */
static void ordered_by_messages(int rank)
{
    int data = 0, word = 0;
    if (rank == 1) {
        MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        return;
    }
    std::thread listener([&] {
        MPI_Recv(nullptr, 0, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        int reply;
        MPI_Recv(&reply, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        data = word = data + 1;
    });
    MPI_Send(nullptr, 0, MPI_INT, 0, 1, MPI_COMM_WORLD);
    data = 1;
    MPI_Send(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    listener.join();
}

int main(int argc, char **argv)
{
    int provided, rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) {
        std::string word;
        std::cin >> word;
        assert(word == "hello");
        std::ofstream("log", std::ios::app) << word << '\n';
        std::ofstream("draft") << word;
        std::rename("draft", std::ifstream("first") ? "second" : "first");
        std::remove(std::ifstream("second") ? "log" : "absent");
        std::cout << "has read " << word << '\n';
    }
    loops();
    tasks();
    flag_with_flush();
    standard_library();
    ordered_by_messages(rank);
    MPI_Finalize();
}
