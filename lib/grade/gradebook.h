/* Fills in the sheet that Canvas or Moodle gives out, so that it can be uploaded again. */
#ifndef RL_GRADE_GRADEBOOK_H
#define RL_GRADE_GRADEBOOK_H

#include "grade/session.h"
#include "grade/sheet.h"

#define RL_GRADEBOOK_FILE "gradebook.csv"

typedef struct rl_gradebook {
    rl_sheet *sheet;
    enum rl_platform platform;
    guint header; /* its row */
    guint id_column;
    guint grade_column;
    double maximum; /* the sheet's own, or 0 */
    bool has_decimal_comma;
    bool scales;
} rl_gradebook;

/* `column` names the one to fill, and may be NULL. With `scales`, totals become shares of its
 * maximum. */
rl_gradebook *rl_gradebook_read(const char *path, const char *column, bool scales,
                                const rl_rubric *rubric, GError **error);
void rl_gradebook_free(rl_gradebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rl_gradebook, rl_gradebook_free)

/* Writes it among the results, and remarks on whoever is unmatched, either way. */
bool rl_gradebook_write(rl_gradebook *book, rl_session *session, GError **error);

#endif
