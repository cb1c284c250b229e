#include "cluster/transfer.h"

#include "base/bundle.h"
#include "support/paths.h"
#include "trace/choices.h"
#include "trace/stamps.h"

/* Of the user's variables, those that steer a rank's libraries. mpirun passes on its own. */
static const char *const travelling[] = {"UCX_",      "UCC_",  "FI_",    "OMP_",    "GOMP_",
                                         "OPENBLAS_", "ASAN_", "UBSAN_", "RANKLAB_"};

struct sent_file {
    char *place;
    char *path;
    char *digest; /* empty for what no host can have already */
    GBytes *bytes;
};

struct rl_transfer {
    const struct rl_launch *launch;
    const char *cases;  /* may be NULL */
    const char *stamps; /* likewise */
    GArray *common;     /* struct sent_file */
    GArray *inputs;     /* one for each rank, or none */
};

static void clear_sent_file(void *data)
{
    struct sent_file *sent_file = data;
    g_free(sent_file->place);
    g_free(sent_file->path);
    g_free(sent_file->digest);
    g_bytes_unref(sent_file->bytes);
}

static GArray *new_list(void)
{
    GArray *list = g_array_new(false, false, sizeof(struct sent_file));
    g_array_set_clear_func(list, clear_sent_file);
    return list;
}

static bool pack(GArray *list, const char *folder, const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (file == NULL)
        return false;
    if (g_mapped_file_get_length(file) > RL_MAX_MESSAGE_BYTES)
        return rl_fail(error, RL_EXIT_BAD_INPUT,
                       "%s is too big to send to other hosts: over %d MiB", path,
                       RL_MAX_MESSAGE_BYTES >> 20);
    g_autofree char *name = g_path_get_basename(path);
    struct sent_file sent_file = {g_build_filename(folder, name, NULL), g_strdup(path), NULL,
                                  g_mapped_file_get_bytes(file)};
    sent_file.digest = strcmp(folder, RL_CASES_PLACE) == 0
                           ? g_strdup("")
                           : g_compute_checksum_for_bytes(RL_FILE_DIGEST, sent_file.bytes);
    g_array_append_val(list, sent_file);
    return true;
}

static bool pack_own(GArray *list, const char *folder, const char *pattern, GError **error)
{
    g_autofree char *whole = rl_build_path(folder);
    g_autoptr(GDir) entries = g_dir_open(whole, 0, error);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(whole, name, NULL);
        if (g_pattern_match_simple(pattern, name) && !pack(list, folder, path, error))
            return false;
    }
    return entries != NULL;
}

static bool pack_program(GArray *list, const struct rl_launch *launch, GError **error)
{
    bool packed = pack(list, "bin", launch->command[0], error);
    for (char *const *path = launch->libraries; packed && path != NULL && *path != NULL; path++)
        packed = pack(list, "lib", *path, error);
    return packed;
}

/* The files go, or a rank on this host could read another's share. */
static bool pack_inputs(struct rl_transfer *transfer, int world, GError **error)
{
    for (int rank = 0; transfer->cases != NULL && rank < world; rank++) {
        g_autofree char *path = g_strdup_printf(RL_INPUT_PATH, transfer->cases, rank);
        if (!pack(transfer->inputs, RL_CASES_PLACE, path, error))
            return false;
        remove(path);
    }
    return true;
}

static const char *setting(const struct rl_launch *launch, const char *name)
{
    for (const char *const *pair = launch->settings; pair != NULL && *pair != NULL; pair += 2)
        if (strcmp(pair[0], name) == 0)
            return pair[1];
    return NULL;
}

struct rl_transfer *rl_transfer_new(const struct rl_launch *launch, int world, GError **error)
{
    struct rl_transfer *transfer = g_new(struct rl_transfer, 1);
    *transfer = (struct rl_transfer){launch, setting(launch, RL_ENV_CASES),
                                     setting(launch, RL_ENV_STAMPS), new_list(), new_list()};
    if (pack_program(transfer->common, launch, error) &&
        pack_own(transfer->common, "lib", "libranklab*.so", error) &&
        pack_own(transfer->common, "libexec", "ranklab-rank", error) &&
        (launch->radix == 0 || pack_own(transfer->common, "libexec", "ranklab-switch", error)) &&
        pack_inputs(transfer, world, error))
        return transfer;
    rl_transfer_free(transfer);
    return NULL;
}

void rl_transfer_free(struct rl_transfer *transfer)
{
    g_array_unref(transfer->common);
    g_array_unref(transfer->inputs);
    g_free(transfer);
}

/* NULL past the last. */
static const struct sent_file *file_for(const struct rl_transfer *transfer, int rank, guint index)
{
    if (index < transfer->common->len)
        return &g_array_index(transfer->common, struct sent_file, index);
    return index == transfer->common->len && transfer->cases != NULL
               ? &g_array_index(transfer->inputs, struct sent_file, rank)
               : NULL;
}

static char **variables_for(const struct rl_launch *launch)
{
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    for (char **variable = environ; *variable != NULL; variable++)
        for (size_t i = 0; i < G_N_ELEMENTS(travelling); i++)
            if (g_str_has_prefix(*variable, travelling[i]))
                g_strv_builder_add(chosen, *variable);
    char **variables = g_strv_builder_end(chosen);
    for (const char *const *pair = launch->settings; pair != NULL && *pair != NULL; pair += 2)
        variables = g_environ_setenv(variables, pair[0], pair[1], true);
    if (launch->choices != NULL)
        variables = g_environ_setenv(variables, RL_ENV_CHOICES, launch->choices, true);
    return variables;
}

void rl_transfer_send_plan(const struct rl_transfer *transfer, rl_link *link,
                           struct rl_agent_settings settings)
{
    settings.has_cases = transfer->cases != NULL;
    settings.wants_stamps = transfer->stamps != NULL;
    g_autofree char *folder = g_get_current_dir();
    g_auto(GStrv) variables = variables_for(transfer->launch);
    g_autoptr(GVariantBuilder) list = g_variant_builder_new(G_VARIANT_TYPE("a(ayayay)"));
    const struct sent_file *sent_file;
    for (guint i = 0; (sent_file = file_for(transfer, settings.setup.rank, i)) != NULL; i++)
        g_variant_builder_add(list, "(^ay^ay^ay)", sent_file->place, sent_file->path,
                              sent_file->digest);
    g_autoptr(GVariant) plan = g_variant_ref_sink(
        g_variant_new("(@ay^ay^aay^aaya(ayayay))",
                      g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, &settings, sizeof settings, 1),
                      folder, transfer->launch->command, variables, list));
    rl_link_send(link, RL_SAY_PLAN, g_variant_get_data(plan), g_variant_get_size(plan));
}

void rl_transfer_send_files(const struct rl_transfer *transfer, rl_link *link, int rank,
                            const struct rl_message *lacks)
{
    const struct sent_file *sent_file;
    for (guint i = 0; i < lacks->length && (sent_file = file_for(transfer, rank, i)) != NULL; i++)
        if (((const char *)lacks->data)[i])
            rl_link_send_bytes(link, RL_SAY_FILE, sent_file->bytes);
}

bool rl_transfer_keep_answers(const struct rl_transfer *transfer, int rank,
                              const struct rl_message *answers)
{
    if (transfer->cases == NULL)
        return true;
    g_autofree char *path = g_strdup_printf(RL_ANSWER_PATH, transfer->cases, rank);
    return g_file_set_contents(path, answers->data, answers->length, NULL);
}

bool rl_transfer_keep_stamps(const struct rl_transfer *transfer, const struct rl_message *stamps,
                             uint64_t offset)
{
    if (transfer->stamps == NULL)
        return true;
    FILE *file = fopen(transfer->stamps, "ae");
    if (file == NULL)
        return false;
    const struct rl_stamp *theirs = stamps->data;
    for (size_t i = 0; i < stamps->length / sizeof *theirs; i++)
        fwrite(&(struct rl_stamp){theirs[i].kind, theirs[i].time + offset}, sizeof *theirs, 1,
               file);
    return fclose(file) == 0;
}
