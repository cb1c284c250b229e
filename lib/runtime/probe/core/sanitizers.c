/* Turns AddressSanitizer's and UndefinedBehaviorSanitizer's reports into findings. */
#include "probe/core/variables.h"
#include "trace/allocations.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* The sanitizers' own interface; weak, because most programs are built without them. */
#define WEAK __attribute__((weak))
WEAK const char *__asan_get_report_description(void);
WEAK void *__asan_get_report_address(void);
WEAK int __asan_get_report_access_type(void);
WEAK size_t __asan_get_report_access_size(void);
WEAK const char *__asan_locate_address(void *address, char *name, size_t name_size, void **region,
                                       size_t *region_size);
WEAK void __asan_set_error_report_callback(void (*callback)(const char *));
WEAK void __ubsan_get_current_report_data(const char **kind, const char **message,
                                          const char **file, unsigned *line, unsigned *column,
                                          char **address);
void __ubsan_on_report(void);

enum {
    MESSAGE_BYTES = 512
};

/* Returns the start of the buffer, or NULL. */
static const void *describe_overflow(char *message, const char *access)
{
    char variable[64] = "";
    void *region = NULL;
    size_t region_size = 0;
    void *address = __asan_get_report_address();
    __asan_locate_address(address, variable, sizeof variable, &region, &region_size);
    const char *side = (char *)address < (char *)region ? "before the start" : "past the end";
    /* The sanitizer turns a request for nothing into one for a byte. */
    const struct rl_allocation *block = rl_allocation_at(region);
    if (block != NULL)
        region_size = block->bytes;
    if (variable[0] != '\0')
        snprintf(message, MESSAGE_BYTES, "%s goes %s of `%s`, which holds %zu bytes", access, side,
                 variable, region_size);
    else if (region != NULL)
        snprintf(message, MESSAGE_BYTES, "%s goes %s of a buffer of %zu bytes", access, side,
                 region_size);
    else
        snprintf(message, MESSAGE_BYTES, "%s goes outside its array", access);
    return region;
}

static void on_address_error(const char *full_text)
{
    (void)full_text;
    const char *what = __asan_get_report_description();
    const size_t size = __asan_get_report_access_size();
    char access[64];
    snprintf(access, sizeof access, "a %s of %zu byte%s",
             __asan_get_report_access_type() ? "write" : "read", size, size == 1 ? "" : "s");

    char message[MESSAGE_BYTES];
    struct rl_report report = {.kind = "memory", .severity = RL_ERROR, .message = message};
    const void *buffer = __asan_get_report_address();
    if (strstr(what, "buffer-") != NULL || strcmp(what, "unknown-crash") == 0) {
        buffer = describe_overflow(message, access);
        report.advice =
            "Check the index and the sizes. In a call to a communication library, MPI and UCC "
            "count "
            "elements, UCP and libfabric count bytes, and a buffer that is named by a pointer is "
            "passed with no &.";
    } else if (strstr(what, "use-after") != NULL) {
        snprintf(message, sizeof message, "%s uses %s", access,
                 strstr(what, "free") ? "memory that was freed" : "a variable that is gone");
        report.advice = "A buffer must stay alive until every operation on it has completed.";
    } else if (strcmp(what, "double-free") == 0) {
        report.message = "the same memory is freed twice";
    } else if (strcmp(what, "alloc-dealloc-mismatch") == 0) {
        report.message = "memory is given back in another way than it was allocated";
        report.advice = "new[] goes with delete[], new with delete, and malloc with free.";
    } else if (strcmp(what, "new-delete-type-mismatch") == 0) {
        report.message = "an object is deleted as another type than it was made";
        report.advice = "To delete through a base class, give that a virtual destructor.";
    } else if (strcmp(what, "bad-free") == 0) {
        report.message = "free() is given a pointer that did not come from malloc()";
    } else if (strstr(what, "too-big") != NULL || strcmp(what, "out-of-memory") == 0) {
        report.kind = "limit";
        report.message = "more memory is asked for than there is; is a size negative or unset?";
    } else {
        snprintf(message, sizeof message, "AddressSanitizer reports %s", what);
    }
    report.buffer = rl_origin_of(buffer);
    rl_report(&report);
    rl_halt();
}

void __ubsan_on_report(void)
{
    if (!rl_recording())
        return;
    const char *kind, *text, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &text, &file, &line, &column, &address);
    /* gcc allows it, and it is how a buffer that only the root needs is often declared. */
    if (strcmp(kind, "non-positive-vla-index") == 0 && strstr(text, "value 0") != NULL)
        return;
    char message[MESSAGE_BYTES];
    snprintf(message, sizeof message, "%c%s", tolower(text[0]), text + 1);
    rl_report(&(struct rl_report){
        .kind = strstr(kind, "divide-by-zero") != NULL ? "crash" : "memory",
        .severity = RL_ERROR,
        .message = message,
        .advice = strcmp(kind, "signed-integer-overflow") == 0
                      ? "C leaves the result of this undefined. For a large number use `long`. "
                        "Where it is meant to wrap around, as in a hash or a random generator, use "
                        "`unsigned`."
                      : "C leaves the result of this undefined, so it may differ from run to run.",
    });
    rl_halt();
}

__attribute__((constructor)) static void watch_sanitizers(void)
{
    if (!rl_recording())
        return;
    rl_raise_flags(RL_STATE_PROBED | (rl_is_checked_build() ? RL_STATE_CHECKED_BUILD : 0));
    if (__ubsan_get_current_report_data != NULL)
        rl_raise_flags(RL_STATE_UNDEFINED_SANITIZER);
    if (__asan_set_error_report_callback != NULL) {
        rl_raise_flags(RL_STATE_ADDRESS_SANITIZER);
        __asan_set_error_report_callback(on_address_error);
    }
}
