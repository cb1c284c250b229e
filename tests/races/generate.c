/*
 * Writes a random one-sided program that has no race: generate mpi|ucp|ofi SEED. The program takes
 * the number of a mutant, which has one. Its first line gives its ranks, and its last ones list the
 * mutants with their racing lines. It includes headers from world/.
 */
#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEPS = 6,
    LONGEST = 48 /* words in a range */
};

struct program program;

/* Static, on the stack, on the heap, and allocated by the library if it can. */
static const char *const memories[] = {"fixed", "local", "heap", "given"};

static void emit_step(void)
{
    struct step step = {.memory = memories[draw(4)]};
    step.owner = draw(program.ranks);
    step.count = 1 + draw(one_in(2) ? 3 : LONGEST);
    step.at = 1 + draw(LONGEST);
    step.value = 1000 * (1 + draw(1000));
    step.rounds = one_in(12) ? 20 : 1 + draw(3);
    if (program.api == &mpi_api)
        step.epoch = (enum epoch)(draw(4) % 3);
    const int sort = draw(12);
    if (sort == 0)
        reuse_buffer(&step);
    else if (sort == 1)
        gather_slices(&step);
    else if (sort == 2 && program.atomics)
        count_together(&step);
    else if (sort == 3 && program.atomics)
        take_turns(&step);
    else if (sort == 4 && program.api == &mpi_api)
        expose_to_groups(&step);
    else
        hand_over(&step);
}

static void emit_program(void)
{
    emit("// ranks: %d\n#define RANKS %d", program.ranks, program.ranks);
    emit("#define WORD_BITS %d", one_in(2) ? 32 : 64);
    emit("#define WORDS %d\n%s", DATA_WORDS + FLAG_WORDS, program.headers);
    emit("\nstatic _Alignas(8) word fixed[WORDS];");
    emit("\nstatic void progress(void)\n{\n%s\n}", program.progress);
    emit("\nint main(int argc, char **argv)\n{");
    emit("const int mutant = argc > 1 ? atoi(argv[1]) : 0;");
    emit("_Alignas(8) word local[WORDS] = {0};");
    emit("word *heap = calloc(WORDS, sizeof(word)), *given;");
    emit("start_world();\n%s", program.start);
    emit("rl_boot_set_progress(serve, NULL);");
    for (int m = 0; m < 3; m++)
        emit("window %s_win = open_window(%s);", memories[m], memories[m]);
    emit("window given_win = allocate_window(&given);");
    for (int s = 0; s < STEPS; s++)
        emit_step();
    emit("\nbarrier();");
    for (int m = 0; m < 4; m++)
        emit("close_window(&%s_win);", memories[m]);
    emit("%s", program.stop);
    emit("free(heap);\nreturn stop_world(mutant);\n}\n\n");
    list_mutants();
}

int main(int argc, char **argv)
{
    const struct api *const apis[] = {&mpi_api, &ucp_api, &ofi_api};
    for (int a = 0; a < 3 && argc == 3; a++) {
        if (strcmp(argv[1], apis[a]->name) != 0)
            continue;
        seed_draws(3 * strtoul(argv[2], NULL, 10) + (unsigned long)a);
        program = (struct program){.api = apis[a], .ranks = 2 + draw(4), .atomics = true};
        program.api->choose();
        emit_program();
        return 0;
    }
    fputs("Usage: generate mpi|ucp|ofi SEED\n", stderr);
    return 2;
}
