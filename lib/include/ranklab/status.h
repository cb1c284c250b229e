/* The one status type of the ranklab library. */
#ifndef RANKLAB_STATUS_H
#define RANKLAB_STATUS_H

typedef enum rl_status {
    RL_OK = 0,
    RL_ERR_ARGUMENT,    /* the caller passed something invalid */
    RL_ERR_MEMORY,      /* an allocation failed */
    RL_ERR_IO,          /* a file could not be read or written; errno says why */
    RL_ERR_FORMAT,      /* a file is not what it should be */
    RL_ERR_VERSION,     /* a file was written by a newer ranklab */
    RL_ERR_TRUNCATED,   /* a file or a message was cut short */
    RL_ERR_UNSUPPORTED, /* this build or back end cannot do that */
    RL_ERR_TRANSPORT,   /* the communication library reported a failure */
    RL_END,             /* not an error: there is nothing more to read */
} rl_status;

const char *rl_status_text(rl_status status);

#endif
