/* What an instructor has decided in course.ini (docs/teaching.md). The file is optional. */
#ifndef RL_COURSE_POLICY_H
#define RL_COURSE_POLICY_H

#include "course/course.h"
#include "support/ini.h"

#define RL_POLICY_FILE "course.ini"

struct rl_policy {
    bool out[RL_MAX_LAB + 1]; /* by lab number; without `labs`, all that exist */

    /* From [grading], as written, or NULL. Students must never see that section. */
    const char *seeds;

    rl_ini *file; /* NULL if there is no course.ini */
};

/* Read and checked once, and kept. An error names the line. */
const struct rl_policy *rl_policy_get(GError **error);

/* Gives a lab, fresh from its lab.ini, the course's rules and points. */
void rl_policy_apply(const struct rl_policy *policy, struct rl_lab *lab);

/* The course.ini that students get: no comments, no [grading], and nothing of labs not out. */
char *rl_policy_for_students(const struct rl_policy *policy);

/* The one for a grader elsewhere: as for students, but with these `labs` and `seeds`. */
char *rl_policy_for_grader(const struct rl_policy *policy, const char *labs, const char *seeds);

/* `source` in the course.ini of any workspace, or NULL. */
char *rl_policy_source(const char *workspace);

#endif
