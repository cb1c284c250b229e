# Leaves the bit for mt_workers_shared out of the mask.
s/ *\| UCP_PARAM_FIELD_MT_WORKERS_SHARED//
