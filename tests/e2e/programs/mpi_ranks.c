// usage: mpi_ranks [abort|crash|sleep|window]
// Each rank prints its node, the first rank of its node, and the sum of what all ranks sent it.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int sum_of_messages(int rank, int size) {
    // Too long to be sent before its receiver is ready, which libraries do in another way.
    const size_t length = 5000;
    int* sent = calloc(2 * length * size, sizeof(int));
    int* received = sent + length * size;
    for (int to = 0; to < size; ++to) sent[length * to] = rank + to;
    MPI_Alltoall(sent, (int)length, MPI_INT, received, (int)length, MPI_INT, MPI_COMM_WORLD);
    int sum = 0;
    for (int from = 0; from < size; ++from) sum += received[length * from];
    free(sent);
    return sum;
}

// The same by one-sided calls.
static int sum_in_window(int rank, int size) {
    int* cell = NULL;
    MPI_Win window;
    MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &window);
    *cell = 0;
    MPI_Win_fence(0, window);
    for (int to = 0; to < size; ++to) {
        const int value = rank + to;
        MPI_Accumulate(&value, 1, MPI_INT, to, 0, 1, MPI_INT, MPI_SUM, window);
        MPI_Win_fence(0, window);
    }
    const int sum = *cell;
    MPI_Win_free(&window);
    return sum;
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    const char* mode = argc > 1 ? argv[1] : "";
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == size - 1 && strcmp(mode, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
    if (rank == size - 1 && strcmp(mode, "crash") == 0) raise(SIGUSR1);

    MPI_Comm node;
    int leader = rank;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Bcast(&leader, 1, MPI_INT, 0, node);
    MPI_Comm_free(&node);
    const int sum = strcmp(mode, "window") == 0 ? sum_in_window(rank, size) : sum_of_messages(rank, size);
    char host[MPI_MAX_PROCESSOR_NAME];
    int length = 0;
    MPI_Get_processor_name(host, &length);
    printf("%d/%d on %s with %d got %d\n", rank, size, host, leader, sum);
    fflush(stdout);
    if (strcmp(mode, "sleep") == 0) sleep(600);
    MPI_Finalize();
    return 0;
}
