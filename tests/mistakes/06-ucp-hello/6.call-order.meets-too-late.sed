# Meets the others after destroying the worker.
/^    meet_others/d
s/^    ucp_cleanup/meet_others(session->worker); &/
