#include "probe/core/buffers.h"

#include "probe/core/findings.h"
#include "probe/core/variables.h"

#include <pthread.h>
#include <string.h>

/* AddressSanitizer's own interface; weak, because most programs are built without it. */
#define WEAK __attribute__((weak))
WEAK void *__asan_region_is_poisoned(void *address, size_t size);
WEAK void __asan_poison_memory_region(const volatile void *address, size_t size);
WEAK void __asan_unpoison_memory_region(const volatile void *address, size_t size);
WEAK void __asan_get_shadow_mapping(size_t *scale, size_t *offset);
WEAK void *__asan_get_current_fake_stack(void);
WEAK void *__asan_addr_is_in_fake_stack(void *stack, void *address, void **start, void **end);

enum {
    MAX_SEALS = 256 /* more pending buffers than this go unwatched */
};

static struct seal {
    const char *address;
    size_t bytes;
    uint32_t site; /* 0 marks a free slot */
    void *stack;   /* of the thread whose variable it is, or NULL */
} seals[MAX_SEALS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static const char UNTIL_COMPLETE[] =
    "Until an operation is complete the library may use its buffer at any moment. Wait for it "
    "first. Small transfers often complete at once, which hides this until the data grows.";

/* With detect_stack_use_after_return, this is true of a variable only until its function ends. */
static bool is_live_local(const void *address)
{
    return __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), (void *)address, NULL,
                                        NULL) != NULL;
}

static struct seal *seal_over(const char *address, size_t bytes)
{
    for (struct seal *seal = seals; seal < seals + MAX_SEALS; seal++)
        if (seal->site != 0 && address < seal->address + seal->bytes &&
            seal->address < address + bytes)
            return seal;
    return NULL;
}

uint32_t rl_sealer_of(const void *address)
{
    const struct seal *seal = seal_over(address, 1);
    return seal != NULL ? seal->site : 0;
}

static void require_whole(const void *address, size_t bytes, uint32_t site)
{
    if (address == NULL && bytes > 0)
        rl_refuse(site, "invalid-argument", NULL, "the buffer for %zu bytes is NULL", bytes);
    const char *bad = rl_first_forbidden(address, bytes);
    if (bad != NULL && rl_sealer_of(bad) == 0)
        rl_refuse_buffer(site, address, "memory",
                         "Check the count, and that the buffer is still alive. If it is named by a "
                         "pointer, pass the pointer itself, with no &.",
                         "the call names %zu bytes, but its buffer holds only %td", bytes,
                         bad - (const char *)address);
}

struct rl_watched_buffer rl_watch_buffer(const void *address, size_t bytes, uint32_t site)
{
    require_whole(address, bytes, site);
    const void *sealed = rl_first_forbidden(address, bytes);
    if (sealed != NULL)
        rl_reportf((struct rl_report){.kind = "buffer-in-use",
                                      .advice = UNTIL_COMPLETE,
                                      .site = site,
                                      .other_site = rl_sealer_of(sealed),
                                      .other_note = "is still filling it",
                                      .buffer = rl_origin_of(address)},
                   "a buffer is sent on before the operation that fills it is complete");
    return (struct rl_watched_buffer){address, bytes, rl_fingerprint(address, bytes), false};
}

void rl_check_untouched(const struct rl_watched_buffer *buffer, uint32_t site)
{
    if (buffer->address == NULL)
        return;
    const char *noun = buffer->is_context ? "context" : "buffer";
    const void *bad = rl_first_forbidden(buffer->address, buffer->bytes);
    if (bad != NULL && rl_sealer_of(bad) == 0)
        rl_refuse_buffer(
            site, buffer->address, "buffer-in-use", UNTIL_COMPLETE,
            "this call's %s is freed, or its function returns, before the operation is "
            "complete",
            noun);
    if (rl_fingerprint(buffer->address, buffer->bytes) != buffer->fingerprint)
        rl_refuse_buffer(site, buffer->address, "buffer-in-use", UNTIL_COMPLETE,
                         "this call's %s is changed before the operation is complete", noun);
}

bool rl_can_seal(void)
{
    return __asan_poison_memory_region != NULL;
}

/* Memory that has been freed since it was sealed must stay forbidden. */
static bool is_gone(const void *address)
{
    enum {
        AFTER_RETURN = 0xf5,
        AFTER_SCOPE = 0xf8,
        FREED = 0xfd
    };
    size_t scale, offset;
    __asan_get_shadow_mapping(&scale, &offset);
    const uint8_t mark =
        *(uint8_t *)(((uintptr_t)address >> scale) + offset); // NOLINT(*int-to-ptr)
    return mark == AFTER_RETURN || mark == AFTER_SCOPE || mark == FREED;
}

void rl_seal(void *address, size_t bytes, uint32_t site)
{
    pthread_mutex_lock(&lock);
    require_whole(address, bytes, site);
    struct seal *seal = seals;
    while (seal < seals + MAX_SEALS && seal->site != 0)
        seal++;
    const bool sanitized = rl_can_seal();
    if (bytes > 0 && seal < seals + MAX_SEALS && seal_over(address, bytes) == NULL) {
        *seal = (struct seal){address, bytes, site,
                              sanitized && is_live_local(address) ? __asan_get_current_fake_stack()
                                                                  : NULL};
        if (sanitized)
            __asan_poison_memory_region(address, bytes);
    }
    pthread_mutex_unlock(&lock);
}

void rl_unseal(void *address, size_t bytes, const void *data, size_t filled, uint32_t site)
{
    pthread_mutex_lock(&lock);
    /* Operations that share a buffer leave it open from the first completion on. */
    for (struct seal *seal; (seal = seal_over(address, bytes)) != NULL; seal->site = 0) {
        if (data != NULL && seal->stack != NULL && seal->stack == __asan_get_current_fake_stack() &&
            !is_live_local(seal->address))
            rl_refuse(site, "buffer-in-use", UNTIL_COMPLETE,
                      "the function that owns this call's buffer returns before the operation is "
                      "complete");
        if (rl_can_seal() && !is_gone(seal->address))
            __asan_unpoison_memory_region(seal->address, seal->bytes);
    }
    pthread_mutex_unlock(&lock);
    if (data != NULL && filled > 0)
        memcpy(address, data, filled);
}
