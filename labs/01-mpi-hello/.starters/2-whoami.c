/*
 * Stage 1.2: who am I. Write a whole MPI program in which every rank prints one line:
 *
 *     rank 2 of 4 on HOST
 *
 * with its own rank, the number of ranks, and the name of the machine that it runs on.
 */

/* Your #include lines go here. */

int main(int argc, char **argv)
{
    /* Your code goes here. */
    return 0;
}
