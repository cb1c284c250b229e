/* Finds a function's instructions and basic blocks among its lines. */
#include "count/isa.h"

#include <stdio.h>

bool rl_is_code_label(const char *line)
{
    return g_str_has_prefix(line, ".L") && g_ascii_isdigit(line[2]) && g_str_has_suffix(line, ":");
}

static bool is_instruction(const char *line)
{
    return line[0] == '\t' && g_ascii_isalpha(line[1]);
}

static bool starts_rtl(const struct rl_isa *isa, const char *line)
{
    return g_str_has_prefix(line, isa->comment) && line[strlen(isa->comment)] == '(';
}

/* gcc puts `# 12 "file.c" 1` before an asm statement, and `# 0 "" 2` after it. */
static bool is_line_marker(const struct rl_isa *isa, const char *line, const char *end)
{
    return g_str_has_prefix(line, isa->comment) && g_str_has_suffix(line, end);
}

static bool starts_own_assembly(const struct rl_isa *isa, const char *line)
{
    return is_line_marker(isa, line, "\" 1") && g_ascii_isdigit(line[strlen(isa->comment) + 1]);
}

static bool ends_text(const struct rl_isa *isa, const char *line)
{
    return starts_rtl(isa, line) || starts_own_assembly(isa, line) || rl_is_code_label(line) ||
           g_str_has_prefix(line, "\t.p2align") || g_str_has_prefix(line, "\t.section") ||
           g_str_has_prefix(line, "\t.loc ");
}

static guint read_own_assembly(const struct rl_isa *isa, char *const *lines, guint at, guint end,
                               struct rl_instruction *instruction)
{
    instruction->control = RL_OWN_ASSEMBLY;
    instruction->text = "";
    instruction->first_line = at;
    for (; at < end && !is_line_marker(isa, lines[at], " 0 \"\" 2"); at++)
        instruction->length++;
    return instruction->end_line = MIN(at + 1, end);
}

static guint read_instruction(const struct rl_isa *isa, char *const *lines, guint at, guint end,
                              struct rl_instruction *instruction)
{
    g_autoptr(GString) rtl = g_string_new("");
    do
        g_string_append_c(g_string_append(rtl, lines[at++] + strlen(isa->comment)), '\n');
    while (at < end && g_str_has_prefix(lines[at], isa->comment) && !ends_text(isa, lines[at]));
    rl_read_rtl(rtl->str, instruction);
    for (instruction->first_line = at; at < end && !ends_text(isa, lines[at]); at++)
        if (is_instruction(lines[at]) && instruction->length++ == 0)
            instruction->text = lines[at];
    if (instruction->length > 0)
        isa->describe(instruction);
    return instruction->end_line = at;
}

/* Without its view, which may be given only once. */
static const char *source_line_of(const char *directive)
{
    int file = 0, line = 0;
    if (sscanf(directive, " .loc %d %d", &file, &line) != 2) // NOLINT(cert-err34-c)
        return "";
    g_autofree char *plain = g_strdup_printf("\t.loc %d %d 0 is_stmt 0\n", file, line);
    return g_intern_string(plain);
}

static void find_targets(char *const *lines, GArray *code, GHashTable *labels)
{
    for (guint i = 0; i < code->len; i++) {
        struct rl_instruction *jump = &g_array_index(code, struct rl_instruction, i);
        if (jump->control != RL_BRANCHES && jump->control != RL_JUMPS)
            continue;
        for (guint line = jump->first_line; line < jump->end_line; line++) {
            const char *name = is_instruction(lines[line]) ? strstr(lines[line], ".L") : NULL;
            if (name == NULL)
                continue;
            g_autofree char *label =
                g_strdup_printf("%.*s:", 2 + (int)strspn(name + 2, G_CSET_DIGITS), name);
            const int target = GPOINTER_TO_INT(g_hash_table_lookup(labels, label)) - 1;
            jump->target = target < (int)code->len ? target : RL_NO_INSTRUCTION;
        }
    }
}

struct rl_function rl_read_function(const struct rl_isa *isa, char *const *lines, guint end,
                                    GHashTable *landing_pads)
{
    GArray *code = g_array_new(false, false, sizeof(struct rl_instruction));
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    const char *source_line = "";
    bool starts_block = true, is_entry = false;
    for (guint at = 0; at < end;) {
        const char *line = lines[at];
        struct rl_instruction next = {.target = RL_NO_INSTRUCTION, .source_line = source_line};
        if (starts_rtl(isa, line))
            at = read_instruction(isa, lines, at, end, &next);
        else if (starts_own_assembly(isa, line))
            at = read_own_assembly(isa, lines, at, end, &next);
        else
            at++;
        if (g_str_has_prefix(line, "\t.loc "))
            source_line = source_line_of(line);
        if (rl_is_code_label(line)) {
            g_hash_table_insert(labels, (char *)line, GINT_TO_POINTER(code->len + 1));
            starts_block = true;
            is_entry |= g_hash_table_contains(landing_pads, line);
        }
        if (next.length == 0)
            continue;
        next.starts_block = starts_block;
        next.is_entry = is_entry;
        g_array_append_val(code, next);
        /* Work after a call is charged after it, since the call may read the clock. */
        starts_block = next.control != RL_GOES_ON;
        is_entry = false;
    }
    find_targets(lines, code, labels);
    const int count = (int)code->len;
    return (struct rl_function){(struct rl_instruction *)g_array_free(code, false), count};
}
