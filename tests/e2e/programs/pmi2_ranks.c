// Makes the calls of Slurm's PMI-2 library with which an MPI starts, and prints what each task learned.
#include <slurm/pmi2.h>
#include <stdio.h>

int main(void) {
    enum { room = 256 };
    char job[room] = "";
    char own[room] = "";
    char key[room] = "";
    char first[room] = "";
    char mapping[room] = "";
    char leader[room] = "";
    char left[room] = "";
    char right[room] = "";
    int spawned = 0;
    int size = 0;
    int rank = 0;
    int other = 0;
    int failed = PMI2_Init(&spawned, &size, &rank, &other);
    failed |= PMI2_Job_GetId(job, room);
    snprintf(own, room, "a;b=%d", rank);
    snprintf(key, room, "key%d", rank);
    failed |= PMI2_KVS_Put(key, own);
    failed |= PMI2_KVS_Fence();
    failed |= PMI2_KVS_Get(job, PMI2_ID_NULL, "key0", first, room, &other);
    failed |= PMI2_Info_GetJobAttr("PMI_process_mapping", mapping, room, &other);
    if (rank % 2 == 0) failed |= PMI2_Info_PutNodeAttr("leader", own);
    failed |= PMI2_Info_GetNodeAttr("leader", leader, room, &other, 1);
    failed |= PMIX_Ring(own, &rank, &size, left, right, room);
    printf("%d/%d %s %s %s %s %s\n", rank, size, mapping, first, leader, left, right);
    return failed | PMI2_Finalize();
}
