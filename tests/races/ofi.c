/* Accesses and flags in libfabric. */
#include "program.h"

static const char *start(void)
{
    if (program.message_order)
        return "start_ofi(\"tcp\", 0, FI_ORDER_SAW | FI_ORDER_WAW | FI_ORDER_RAW);";
    if (program.fences)
        return "start_ofi(\"sockets\", FI_ATOMIC | FI_FENCE, 0);";
    if (program.counters)
        return "start_ofi(\"sockets\", FI_ATOMIC | FI_RMA_EVENT, 0);";
    return "start_ofi(\"tcp\", FI_ATOMIC, 0);";
}

/* No provider has it all: tcp has atomics or order but not both, and sockets fences and counters.
 */
static void choose(void)
{
    const int sort = draw(6);
    program.message_order = sort == 0 || sort == 1;
    program.atomics = !program.message_order;
    program.fences = sort == 2;
    program.counters = sort == 3;
    program.headers = "#include \"ofi_windows.h\"";
    program.start = start();
    program.stop = "stop_ofi();";
    program.progress = "fi_cq_read(sent, NULL, 0);\nfi_cq_read(received, NULL, 0);";
}

static const char *nothing(const struct step *step)
{
    (void)step;
    return "";
}

static const char *declare(const struct access *access)
{
    const char *operation = text("struct operation %s_op = {0};", access->name);
    if (access->kind == FETCH_ADD)
        return text("%s %s_result[1] = {0};\n%s", type_of(access), access->name, operation);
    return operation;
}

/* A read that completes after a write shows that the write has landed, where reads follow writes.
 */
static bool is_read_back(const struct access *access)
{
    return program.message_order && access->kind == PUT && access->notice == NO_NOTICE &&
           !access->unconfirmed && access->variant % 3 == 0;
}

static const char *completion_level(const struct access *access)
{
    if (access->local_mutant == 0)
        return "FI_DELIVERY_COMPLETE";
    return text("(mutant == %d ? FI_%s_COMPLETE : FI_DELIVERY_COMPLETE)", access->local_mutant,
                access->variant % 2 == 0 ? "INJECT" : "TRANSMIT");
}

static const char *call(const struct access *access)
{
    const struct step *step = access->step;
    const char *place = text("%s_win, %d, %s", step->memory, step->owner, access->at);
    const char *context = text("begin(&%s_op)", access->name), *buffer = access->buffer;
    const char *bytes = text("%s, %d * sizeof(word), NULL", buffer, access->count);
    const char *type = access->other_type ? "OTHER_WORD" : "WORD";
    if (access->kind == GET)
        return text("fi_read(ep, %s, THERE(%s), %s)", bytes, place, context);
    if (access->kind == FETCH_ADD)
        return text("fi_fetch_atomic(ep, %s, 1, NULL, %s_result, NULL, THERE(%s), %s, FI_SUM, %s)",
                    buffer, access->name, place, type, context);
    if (access->kind == ADD)
        return text("fi_atomicmsg(ep, SUM(%s, %d, %s, %s, %s), FI_COMPLETION | %s)", buffer,
                    access->count, type, place, context, completion_level(access));
    if (access->notice == QUEUE_DATA)
        return text("fi_writedata(ep, %s, round, THERE(%s), %s)", bytes, place, context);
    if (access->notice == COUNTED || access->unconfirmed || is_read_back(access))
        return text("fi_write(ep, %s, THERE(%s), %s)", bytes, place, context);
    return text("fi_writemsg(ep, WRITE(%s, %d, %s, %s), FI_COMPLETION | %s)", buffer, access->count,
                place, context, completion_level(access));
}

static const char *issue(const struct access *access)
{
    return text("RETRY(%s);", call(access));
}

static const char *complete_locally(const struct access *access)
{
    return text("await(&%s_op);", access->name);
}

static const char *complete(const struct access *access)
{
    if (!is_read_back(access))
        return complete_locally(access);
    return text("%s\nread_back(&%s_win, %d);", complete_locally(access), access->step->memory,
                access->step->owner);
}

static const char *raise_flag(const struct hop *hop)
{
    const char *place = text("&%s_win, %d, %s", hop->step->memory, hop->host, hop->flag);
    if (hop->kind == PUT_FLAG)
        return text("set_flag(%s, %s, %s);", place, hop->turn, hop->fence_flag);
    return text("add_one(%s);", place);
}

const struct api ofi_api = {"ofi", choose,   nothing,          nothing,   declare,
                            issue, complete, complete_locally, raise_flag};
