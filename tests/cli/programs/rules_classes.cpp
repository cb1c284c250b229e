// C++'s types against their datatypes, for two ranks and a checked build. See rules.h.
#define THREAD_LEVEL MPI_THREAD_FUNNELED
#include "rules.h"

#include <array>
#include <complex>
#include <map>
#include <memory>
#include <string>
#include <vector>

template <typename T> static void share(T *data, int count, MPI_Datatype type)
{
    /* <vector type-mismatch> `weights` has 32 bytes, allocated here */
    MPI_Bcast(static_cast<void *>(data), count, type, 0, WORLD);
}

RULE(vector)
{
    std::vector<double> weights(4);
    share<void>(weights.data() + 1, 2, wrong ? MPI_FLOAT : MPI_DOUBLE);
    std::vector<std::complex<float>> waves(3);
    share(waves.data(), 3, MPI_CXX_FLOAT_COMPLEX);
    share(waves.data(), 6, MPI_FLOAT);
    std::array<std::array<int, 2>, 3> cells{};
    share(&cells, 6, MPI_INT);
    std::vector<std::pair<double, int>> best(2);
    share(best.data(), 2, MPI_DOUBLE_INT);
    std::string brief = "brief", lengthy(100, 'x');
    share(&brief[0], 5, MPI_CHAR);
    share(&lengthy[0], 25, MPI_INT);
}

RULE(vector_object)
{
    std::vector<int> values(100);
    /* <vector_object type-mismatch> Pass values.data() */
    MPI_Bcast(wrong ? (void *)&values : values.data(), 100 * sizeof(int), MPI_BYTE, 0, WORLD);
}

RULE(nested_vectors)
{
    std::vector<std::vector<double>> matrix(4, std::vector<double>(4));
    // A map points to its nodes as to their base class, of which a node could seem an array.
    std::map<long, std::vector<double>> rows = {{1, {1, 2}}};
    MPI_Bcast(rows[1].data(), 2, MPI_DOUBLE, 0, WORLD);
    /* <nested_vectors type-mismatch> `matrix` holds std::vector objects */
    MPI_Bcast(wrong ? (void *)&matrix[0] : matrix[3].data(), 4, MPI_DOUBLE, 0, WORLD);
}

struct Shape {
    virtual ~Shape() = default;
    virtual void *data() = 0;
    int kind = 0;
};

struct Mesh : Shape {
    std::unique_ptr<long[]> cells{new long[8]()};
    float corner[3] = {};

    void *data() override
    {
        return corner;
    }

    void exchange(MPI_Datatype type)
    {
        /* <member type-mismatch> `cells` holds values of type long int */
        MPI_Sendrecv(&cells[0], 2, type, 1 - rank, 0, &cells[4], 2, type, 1 - rank, 0, WORLD,
                     IGNORE);
    }
};

RULE(member)
{
    const auto mesh = std::make_shared<Mesh>();
    mesh->exchange(wrong ? MPI_INT : MPI_LONG);
    const std::unique_ptr<Shape> shape(new Mesh);
    MPI_Bcast(shape->data(), 2, MPI_FLOAT, 0, WORLD);
    MPI_Bcast(&shape->kind, 1, MPI_INT, 0, WORLD);
}

RULE(region)
{
    std::array<double, 2> sums{};
#pragma omp parallel num_threads(2)
#pragma omp master
    [&] {
        /* <region type-mismatch> `sums` holds values of type double */
        MPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, wrong ? MPI_LONG : MPI_DOUBLE, MPI_SUM, WORLD);
    }();
}

RULE(unset_new)
{
    const float *sums = wrong ? new float[3] : new float[3]();
    float totals[3];
    /* <unset_new unset-data> this call reduces `sums`, whose values were never set */
    MPI_Reduce(sums, totals, 3, MPI_FLOAT, MPI_SUM, 0, WORLD);
    delete[] sums;
}
