/* Finds out whether the program can reach MPI past the wrappers, as Fortran's bindings do. */
#include "probe/mpi/probe.h"

#include <link.h>
#include <string.h>

bool rl_mpi_is_bypassed;

static bool is_mpi_or_ours(const char *path)
{
    static const char *const names[] = {"/libmpi.so", "/libopen-", "/libmca_", "/libranklab"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strstr(path, names[i]) != NULL)
            return true;
    return false;
}

/* No call of libc tells what a module imports, and libelf would open the file of each. */
static bool names_pmpi(const ElfW(Dyn) * entry, ElfW(Addr) base)
{
    ElfW(Addr) names = 0;
    size_t size = 0;
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            names = entry->d_un.d_ptr;
        if (entry->d_tag == DT_STRSZ)
            size = entry->d_un.d_val;
    }
    /* The loader adds the base to all but a read-only section's addresses. */
    const char *table = (const char *)(names < base ? base + names : names); // NOLINT(*int-to-ptr)
    return names != 0 && memmem(table, size, "PMPI_", strlen("PMPI_")) != NULL;
}

static int examine(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; i < module->dlpi_phnum && !is_mpi_or_ours(module->dlpi_name); i++) {
        const ElfW(Addr) address = module->dlpi_addr + module->dlpi_phdr[i].p_vaddr;
        if (module->dlpi_phdr[i].p_type == PT_DYNAMIC)
            return names_pmpi((const void *)address, module->dlpi_addr); // NOLINT(*int-to-ptr)
    }
    return false;
}

static void note_bypass(void)
{
    rl_mpi_is_bypassed = true;
    rl_raise_flags(RL_STATE_UNMODELLED | RL_STATE_BYPASSED);
}

void rl_look_for_bypass(void)
{
    if (dl_iterate_phdr(examine, NULL) != 0)
        note_bypass();
}

/* A Fortran program reaches no wrapper at all, not even MPI_Init's. */
__attribute__((constructor)) static void look_at_start(void)
{
    if (rl_recording())
        rl_look_for_bypass();
}

/* The program keeps its error handlers, and its threads are taken to be free. */
static void join(void)
{
    note_bypass();
    rl_groups_begin();
    rl_mpi_is_threaded = true;
    rl_mpi_running = true;
}

void rl_join_late(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int initialised, finalised;
    PMPI_Initialized(&initialised);
    PMPI_Finalized(&finalised);
    if (initialised && !finalised && !(rl_own_block->tables.state.flags & RL_STATE_INITIALISED))
        pthread_once(&once, join);
}
