// Particles that attract each other. Usage: particles COUNT STEPS
#include "gather.h"
#include "timer.h"
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>

struct Particle {
    int id;
    double x, y, vx, vy;
    double ax, ay; // worked out again in each step, so not sent
};

class Simulation
{
  public:
    Simulation(int count, int rank, int size)
    {
        int lengths[] = {1, 4};
        MPI_Aint offsets[] = {offsetof(Particle, id), offsetof(Particle, x)};
        MPI_Datatype members[] = {MPI_INT, MPI_DOUBLE}, tight;
        MPI_Type_create_struct(2, lengths, offsets, members, &tight);
        MPI_Type_create_resized(tight, 0, sizeof(Particle), &type);
        MPI_Type_commit(&type);
        MPI_Type_free(&tight);
        for (int i = rank; i < count; i += size)
            mine.push_back({i, std::cos(i), std::sin(2.0 * i), 0, 0, 0, 0});
    }
    ~Simulation()
    {
        MPI_Type_free(&type);
    }

    void step(double dt)
    {
        std::vector<Particle> all = parallel::gather_all(mine, type);
        for (Particle &p : mine) {
            p.ax = p.ay = 0;
            for (const Particle &q : all) {
                double dx = q.x - p.x, dy = q.y - p.y, r2 = dx * dx + dy * dy + 0.1;
                p.ax += dx / (r2 * std::sqrt(r2));
                p.ay += dy / (r2 * std::sqrt(r2));
            }
            p.vx += p.ax * dt, p.vy += p.ay * dt;
            p.x += p.vx * dt, p.y += p.vy * dt;
        }
    }

    double energy() const
    {
        double own = 0, total = 0;
        for (const Particle &p : mine)
            own += (p.vx * p.vx + p.vy * p.vy) / 2;
        MPI_Reduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
        return total;
    }

  private:
    std::vector<Particle> mine;
    MPI_Datatype type;
};

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    {
        double start = read_timer();
        Simulation simulation(atoi(argv[1]), rank, size);
        for (int step = 0; step < atoi(argv[2]); step++)
            simulation.step(0.01);
        double energy = simulation.energy();
        if (rank == 0)
            printf("energy %.4f after %.1f s\n", energy, read_timer() - start);
    }
    MPI_Finalize();
}
