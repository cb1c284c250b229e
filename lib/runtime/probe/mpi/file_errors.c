/*
 * A call on a file returns its error and carries on, and a program may well deal with that. So an
 * error is a finding only where the program throws the result away, goes on to use a file that did
 * not open, or has asked for errors to be fatal.
 */
#include "probe/core/results.h"
#include "probe/mpi/explanations.h"
#include "probe/mpi/files.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    TEXT_BYTES = 768
};

/* Why a call failed, to follow "since", and any sentence that would help. */
struct reason {
    char text[TEXT_BYTES];
    char advice[TEXT_BYTES];
};

static const char HOW_TO_NOTICE[] =
    "Unlike MPI's other calls, those on files return their errors and carry on. Compare each "
    "result "
    "with MPI_SUCCESS, or make them fatal with MPI_File_set_errhandler(MPI_FILE_NULL, "
    "MPI_ERRORS_ARE_FATAL).";

/* The latest file that did not open, for as long as a null handle is most likely to be its. */
static __thread struct {
    uint32_t site; /* 0 if there is none */
    const MPI_File *place;
    struct reason reason;
} failed_open;

/* Valid only while the thread is in the call at `site`. */
static __thread struct rl_file_call latest_call;

static bool files_have_handler;

const char *rl_mode_text(int mode, char text[RL_MODE_TEXT])
{
#define NAMED(flag) \
    {               \
        flag, #flag \
    }
    static const struct {
        int flag;
        const char *name;
    } names[] = {
        NAMED(MPI_MODE_RDONLY),          NAMED(MPI_MODE_WRONLY),      NAMED(MPI_MODE_RDWR),
        NAMED(MPI_MODE_CREATE),          NAMED(MPI_MODE_EXCL),        NAMED(MPI_MODE_APPEND),
        NAMED(MPI_MODE_DELETE_ON_CLOSE), NAMED(MPI_MODE_UNIQUE_OPEN), NAMED(MPI_MODE_SEQUENTIAL)};
    int used = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (mode & names[i].flag)
            used += snprintf(text + used, (size_t)(RL_MODE_TEXT - used), "%s%s",
                             used > 0 ? " | " : "", names[i].name);
        mode &= ~names[i].flag;
    }
    if (mode != 0 || used == 0)
        snprintf(text + used, (size_t)(RL_MODE_TEXT - used), "%s%d", used > 0 ? " | " : "", mode);
    return text;
}

__attribute__((format(printf, 2, 3))) static struct reason because(const char *advice,
                                                                   const char *format, ...)
{
    struct reason reason;
    snprintf(reason.advice, sizeof reason.advice, "%s", advice != NULL ? advice : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    return reason;
}

static int class_of(int code)
{
    PMPI_Error_class(code, &code);
    return code;
}

static struct reason any_reason(int code, const char *call)
{
    const struct rl_explanation *known = rl_explanation_of(class_of(code), call);
    if (known != NULL)
        return because(known->advice, "%s", known->message);
    char text[MPI_MAX_ERROR_STRING];
    int length;
    PMPI_Error_string(code, text, &length);
    return because(NULL, "MPI reports %s", text);
}

static struct reason missing_file(const struct rl_file *file)
{
    char folder[PATH_MAX], advice[TEXT_BYTES] = "";
    if (rl_own_block->setup.spans_hosts)
        return because("Ranks on several hosts need a file system that they share. Give the "
                       "file's whole path there.",
                       "some rank's host has no file \"%s\", or no folder for it", file->name);
    if (!(file->mode & (MPI_MODE_RDONLY | MPI_MODE_CREATE)))
        snprintf(advice, sizeof advice, "To make a new one, add MPI_MODE_CREATE to the mode.");
    else if (file->name[0] != '/' && getcwd(folder, sizeof folder) != NULL)
        snprintf(advice, sizeof advice, "A relative name starts from %.600s.", folder);
    if (file->mode & MPI_MODE_CREATE)
        return because(advice, "the folder for \"%s\" does not exist", file->name);
    return because(advice, "there is no file \"%s\"", file->name);
}

static struct reason reason_for_open(const struct rl_file *file, int code)
{
    char mode[RL_MODE_TEXT];
    switch (class_of(code)) {
    case MPI_ERR_NO_SUCH_FILE:
        return missing_file(file);
    case MPI_ERR_AMODE:
        return because("It needs just one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR, "
                       "and the first cannot go with MPI_MODE_CREATE. Join flags with |, not ||.",
                       "%s is not a valid mode", rl_mode_text(file->mode, mode));
    case MPI_ERR_FILE_EXISTS:
        return because("That is what MPI_MODE_EXCL asks for. Remove the file first, or the flag.",
                       "\"%s\" exists already", file->name);
    case MPI_ERR_ACCESS:
    case MPI_ERR_READ_ONLY:
        return because(NULL, "the program may not %s \"%s\"",
                       file->mode & MPI_MODE_RDONLY ? "read" : "write", file->name);
    case MPI_ERR_BAD_FILE:
        return because(NULL, "\"%s\" is a folder, or cannot be a file's name", file->name);
    default:
        /* https://github.com/open-mpi/ompi/issues/12619 */
        if (class_of(code) == MPI_ERR_OTHER && strlen(file->name) == 1)
            return because("That is a fault of Open MPI's. Give the file a longer name.",
                           "the name \"%s\" has only one letter", file->name);
        return any_reason(code, "MPI_File_open");
    }
}

static struct reason reason_for(const struct rl_file_call *call, int code)
{
    const struct rl_file *file = call->file;
    if (strcmp(call->name, "MPI_File_open") == 0)
        return reason_for_open(file, code);
    if (call->handle == MPI_FILE_NULL || call->handle == NULL)
        return because(NULL, "the file is not open on this rank: it has been closed, or "
                             "MPI_File_open failed or was never called");
    const bool is_denied = class_of(code) == MPI_ERR_READ_ONLY || class_of(code) == MPI_ERR_ACCESS;
    if (is_denied && (file->mode & (MPI_MODE_RDONLY | MPI_MODE_WRONLY)))
        return because("To read and write one file, open it with MPI_MODE_RDWR.",
                       "\"%s\" was opened with %s", file->name,
                       file->mode & MPI_MODE_RDONLY ? "MPI_MODE_RDONLY" : "MPI_MODE_WRONLY");
    return any_reason(code, call->name);
}

static void report_ignored(struct rl_report report, const char *call, const struct reason *reason,
                           const char *what_follows)
{
    char advice[TEXT_BYTES + sizeof HOW_TO_NOTICE];
    snprintf(advice, sizeof advice, "%s%s%s", reason->advice, *reason->advice != '\0' ? " " : "",
             HOW_TO_NOTICE);
    report.kind = "file-error";
    report.advice = advice;
    rl_reportf(report, "%s fails %s: %s", call, what_follows, reason->text);
}

static void report_if_discarded(const struct rl_file_call *call, int result,
                                enum rl_severity severity)
{
    if (call->file->has_handler || !rl_result_is_discarded(call->caller))
        return;
    const struct reason reason = reason_for(call, result);
    const bool blames_mode =
        class_of(result) == MPI_ERR_READ_ONLY || class_of(result) == MPI_ERR_ACCESS;
    report_ignored((struct rl_report){.severity = severity,
                                      .site = call->site,
                                      .other_site = blames_mode ? call->file->open_site : 0,
                                      .other_note = "opens it"},
                   call->name, &reason, "and the program ignores that");
}

int rl_open_result(const struct rl_file_call *call, const MPI_File *place, int result)
{
    if (result != MPI_SUCCESS) {
        failed_open.site = call->site;
        failed_open.place = place;
        failed_open.reason = reason_for(call, result);
    } else if (place == failed_open.place) {
        failed_open.site = 0;
    }
    return result;
}

/* A program that gives up on a file may close it on its way out, which does no harm. */
int rl_close_result(const struct rl_file_call *call, int result)
{
    if (result == MPI_SUCCESS)
        failed_open.site = 0;
    else if (call->handle != MPI_FILE_NULL || failed_open.site == 0)
        report_if_discarded(call, result, RL_WARNING);
    return result;
}

int rl_file_result(const struct rl_file_call *call, int result)
{
    if (result == MPI_SUCCESS)
        return result;
    if (call->handle == MPI_FILE_NULL && failed_open.site != 0 && !files_have_handler)
        report_ignored((struct rl_report){.site = failed_open.site,
                                          .other_site = call->site,
                                          .other_note = "uses the file that did not open"},
                       "MPI_File_open", &failed_open.reason, "and the program carries on");
    /* Open MPI refuses this, though the standard's own recipe has readers call it too. */
    if (strcmp(call->name, "MPI_File_sync") == 0 && (call->file->mode & MPI_MODE_RDONLY))
        return result;
    /* These change how the file is stored, and not what it holds. */
    const bool is_hint = strcmp(call->name, "MPI_File_preallocate") == 0 ||
                         strcmp(call->name, "MPI_File_set_info") == 0;
    report_if_discarded(call, result, is_hint ? RL_WARNING : RL_ERROR);
    return result;
}

void rl_note_file_call(const struct rl_file_call *call)
{
    latest_call = *call;
}

/* Stands for MPI_ERRORS_ARE_FATAL, which would end the run with no line. */
static void on_fatal_error(MPI_File *handle, int *code, ...)
{
    (void)handle;
    const bool is_known = rl_current_call() != NULL && rl_current_call()->site == latest_call.site;
    const struct reason reason = is_known ? reason_for(&latest_call, *code) : any_reason(*code, "");
    rl_refuse(0, "file-error", reason.advice, "%s fails: %s",
              is_known ? latest_call.name : "a call on a file", reason.text);
}

static MPI_Errhandler fatal_handler;

static void create_fatal_handler(void)
{
    PMPI_File_create_errhandler(on_fatal_error, &fatal_handler);
}

int MPI_File_set_errhandler(MPI_File handle, MPI_Errhandler handler)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    FILE_CALL(handle);
    if (handler == MPI_ERRORS_ARE_FATAL) {
        pthread_once(&once, create_fatal_handler);
        handler = fatal_handler;
    }
    const int result = PMPI_File_set_errhandler(handle, handler);
    if (result == MPI_SUCCESS && handle == MPI_FILE_NULL)
        files_have_handler = handler != MPI_ERRORS_RETURN;
    else if (result == MPI_SUCCESS)
        call.file->has_handler = handler != MPI_ERRORS_RETURN;
    return result;
}

bool rl_files_have_handler(void)
{
    return files_have_handler;
}
