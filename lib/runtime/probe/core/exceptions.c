/* Reports a C++ exception that nothing catches. Its stack is then still as it was at the throw. */
#include "trace/recorder.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 512
};

/* The Itanium C++ ABI and libstdc++, as C sees them; weak, because most programs have neither. */
struct type_info {
    const void *methods;
    const char *name;
};

struct exception {
    const struct {
        void *destructors[2];
        const char *(*what)(const struct exception *);
    } * methods;
};

/* Only the first word is std::exception_ptr's. The rest has C return it in memory, as C++ does. */
struct exception_ptr {
    void *object;
    void *unused[2];
};

typedef void terminate_handler(void);

#define WEAK(symbol) __asm__(symbol) __attribute__((weak))
terminate_handler *set_terminate(terminate_handler *handler) WEAK("_ZSt13set_terminatePFvvE");
const struct type_info *current_type(void) WEAK("__cxa_current_exception_type");
struct exception_ptr current_exception(void) WEAK("_ZSt17current_exceptionv");
char *demangle(const char *name, char *room, size_t *size, int *status) WEAK("__cxa_demangle");
extern const struct type_info exception_type WEAK("_ZTISt9exception");
bool catches(const struct type_info *handler, const struct type_info *thrown, void **object,
             unsigned outer)
    WEAK("_ZNK10__cxxabiv117__class_type_info10__do_catchEPKSt9type_infoPPvj");

static terminate_handler *previous;

/* Empty unless it is a std::exception. */
static const char *what_of(const struct type_info *type)
{
    if (catches == NULL || current_exception == NULL || &exception_type == NULL)
        return "";
    void *object = current_exception().object;
    if (object == NULL || !catches(&exception_type, type, &object, 1))
        return "";
    const struct exception *exception = object;
    return exception->methods->what(exception);
}

static void describe(const struct type_info *type, char message[MESSAGE_BYTES])
{
    const char *symbol = type->name + (*type->name == '*'); /* which marks a type of one file */
    char *name = demangle != NULL ? demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *what = what_of(type);
    snprintf(message, MESSAGE_BYTES, "an exception of type %s is thrown and never caught%s%s",
             name != NULL ? name : symbol, *what != '\0' ? ": " : "", what);
    free(name);
}

static void on_terminate(void)
{
    char message[MESSAGE_BYTES];
    struct rl_report report = {.kind = "crash", .severity = RL_ERROR, .message = message};
    const struct type_info *type = current_type();
    if (type != NULL) {
        describe(type, message);
        report.advice = "Mend its cause, or catch it. An exception cannot leave a thread, an "
                        "OpenMP region, a destructor or a noexcept function.";
    } else {
        report.message = "std::terminate is called";
        report.advice = "The usual cause is a std::thread that ends its life before join() is "
                        "called on it.";
    }
    rl_report(&report);
    fflush(stdout);
    signal(SIGABRT, SIG_DFL);
    previous();
}

__attribute__((constructor)) static void watch_for_exceptions(void)
{
    if (rl_recording() && set_terminate != NULL && current_type != NULL)
        previous = set_terminate(on_terminate);
}
