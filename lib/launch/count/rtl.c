/* gcc's RTL says what an instruction does, in the same words for every processor. */
#include "count/listing.h"

#include <stdlib.h>

enum role {
    SOURCE,
    DESTINATION,
    CLOBBERED,
    ADDRESS,
    IGNORED,
};

/* "(mem/v/c:SI" */
struct head {
    char code[32], flags[16], mode[16];
};

static const char *read_word(const char *at, const char *stops, char *word, size_t room)
{
    const size_t length = strcspn(at, stops);
    g_strlcpy(word, at, MIN(length + 1, room));
    return at + length;
}

static const char *skip_string(const char *at)
{
    for (at++; *at != '\0' && *at != '"'; at++)
        at += at[0] == '\\' && at[1] != '\0';
    return at + (*at != '\0');
}

/* An attribute holds a piece of the source, with any brackets and strings of its own. */
static const char *skip_attribute(const char *at)
{
    int depth = 0;
    do {
        depth += (*at == '[') - (*at == ']');
        at = *at == '"' ? skip_string(at) : at + 1;
    } while (depth > 0 && *at != '\0');
    return at;
}

static bool is_among(const char *word, const char *words)
{
    const size_t length = strlen(word);
    for (const char *at = words; length > 0 && (at = strstr(at, word)) != NULL; at += length)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static enum rl_arithmetic arithmetic_of(const struct head *head)
{
    static const struct {
        const char *codes;
        enum rl_arithmetic whole, real;
    } kinds[] = {
        {"plus minus", RL_STEP, RL_FLOAT_ADD},
        {"compare", RL_STEP, RL_STEP},
        {"smin smax", RL_INTEGER, RL_FLOAT_ADD},
        {"mult fma smul_highpart umul_highpart", RL_MULTIPLY, RL_FLOAT_MULTIPLY},
        {"div udiv mod umod", RL_DIVIDE, RL_FLOAT_DIVIDE},
        {"sqrt", RL_ROOT, RL_ROOT},
        {"float unsigned_float fix unsigned_fix float_extend float_truncate", RL_CONVERT,
         RL_CONVERT},
        {"and ior xor not neg abs ashift ashiftrt lshiftrt rotate rotatert if_then_else "
         "umin umax vec_select vec_concat popcount clz ctz bswap unspec",
         RL_INTEGER, RL_FLOAT_LOGIC},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (is_among(head->code, kinds[i].codes))
            return g_str_has_suffix(head->mode, "F") ? kinds[i].real : kinds[i].whole;
    return RL_MOVE;
}

static int bytes_of(const char *mode)
{
    if (is_among(mode, "QI"))
        return 1;
    if (is_among(mode, "HI HF"))
        return 2;
    return is_among(mode, "SI SF") ? 4 : 8;
}

/* `at` is what follows the head: " 17 flags)". */
static void note_register(const char *at, enum role role, struct rl_instruction *instruction)
{
    char *name;
    const rl_registers bit = (rl_registers)1 << strtoul(at, &name, 10) % RL_REGISTERS;
    const bool is_written = role == DESTINATION || role == CLOBBERED;
    if (g_str_has_prefix(name, " flags") || g_str_has_prefix(name, " cc")) {
        *(is_written ? &instruction->writes_flags : &instruction->reads_flags) = true;
        if (role == CLOBBERED)
            return;
    }
    if (role == ADDRESS)
        instruction->address |= bit;
    else
        *(is_written ? &instruction->writes : &instruction->reads) |= bit;
}

static void note_memory(const struct head *head, const char *at, enum role role,
                        struct rl_instruction *instruction)
{
    if (role == CLOBBERED || strcmp(head->mode, "BLK") == 0 || g_str_has_prefix(at, " (scratch"))
        return;
    *(role == DESTINATION ? &instruction->stores : &instruction->loads) = true;
    instruction->is_volatile |= strstr(head->flags, "/v") != NULL;
    instruction->is_variable = strstr(head->flags, "/c") != NULL;
    instruction->is_constant = instruction->is_variable && strstr(head->flags, "/u") != NULL;
    instruction->bytes = bytes_of(head->mode);
}

static void note(const struct head *head, const char *at, enum role role,
                 struct rl_instruction *instruction)
{
    if (strcmp(head->code, "reg") == 0)
        note_register(at, role, instruction);
    else if (strcmp(head->code, "mem") == 0)
        note_memory(head, at, role, instruction);
    else if (is_among(head->code, "return simple_return"))
        instruction->control = RL_LEAVES;
    else if (strcmp(head->code, "if_then_else") == 0 && instruction->control == RL_JUMPS)
        instruction->control = RL_BRANCHES;
    else if (role == SOURCE)
        instruction->arithmetic = MAX(instruction->arithmetic, arithmetic_of(head));
    if (is_among(head->code, "pre_inc pre_dec post_inc post_dec pre_modify post_modify") &&
        strchr(at, ':') != NULL)
        note_register(at + strcspn(at + 1, " ") + 1, DESTINATION, instruction);
}

static enum role role_within(const struct head *head, int index, enum role role)
{
    if (role == IGNORED || is_among(head->code, "call use prefetch"))
        return IGNORED;
    if (strcmp(head->code, "mem") == 0)
        return ADDRESS;
    if (strcmp(head->code, "set") == 0)
        return index == 0 ? DESTINATION : SOURCE;
    return strcmp(head->code, "clobber") == 0 ? CLOBBERED : role;
}

static const char *read_head(const char *at, struct head *head)
{
    at = read_word(at + 1, "/: )\n\"", head->code, sizeof head->code);
    at = read_word(at, ": )\n\"", head->flags, sizeof head->flags);
    return read_word(at + (*at == ':'), " )\n\"", head->mode, sizeof head->mode);
}

/* From its opening parenthesis. Returns what follows its closing one. */
static const char *read_expression(const char *at, enum role role,
                                   struct rl_instruction *instruction)
{
    struct head head;
    at = read_head(at, &head);
    if (role != IGNORED)
        note(&head, at, role, instruction);
    for (int index = 0; *at != '\0' && *at != ')';) {
        if (*at == '(')
            at = read_expression(at, role_within(&head, index++, role), instruction);
        else if (*at == '"')
            at = skip_string(at);
        else if (*at == '[' && at[1] != '\n')
            at = skip_attribute(at);
        else if (*at == '<' && strstr(at, ">)") != NULL)
            at = strstr(at, ">)") + 1;
        else
            at++;
    }
    return at + (*at != '\0');
}

static bool mentions(const char *text, const char *end, const char *word)
{
    return g_strstr_len(text, end - text, word) != NULL;
}

void rl_read_rtl(const char *text, struct rl_instruction *instruction)
{
    struct head head;
    const char *pattern = strchr(read_head(text, &head), '(');
    if (strcmp(head.code, "jump_insn") == 0)
        instruction->control = RL_JUMPS;
    const char *end = pattern != NULL ? read_expression(pattern, SOURCE, instruction) : text;
    if (strcmp(head.code, "call_insn") == 0)
        instruction->control = strstr(head.flags, "/j") != NULL ? RL_LEAVES : RL_CALLS;
    if (mentions(text, end, "UNSPEC_GATHER") || mentions(text, end, "UNSPEC_VSIBADDR"))
        instruction->arithmetic = RL_GATHER;
    if (mentions(text, end, "FENCE)") || mentions(text, end, "UNSPEC_PAUSE)") ||
        mentions(text, end, "UNSPEC_MB)") ||
        (instruction->is_volatile && instruction->loads && instruction->stores &&
         mentions(text, end, "unspec_volatile")))
        instruction->arithmetic = RL_FENCE;
    /* gcc writes a chance in units of 2 to the -30. */
    const char *chance = strstr(end, "REG_BR_PROB ");
    instruction->chance = chance != NULL ? strtod(strchr(chance, ' '), NULL) / (1 << 30) : 0.5;
}
