# Cancels, and forgets the request.
/wait_for\(session->worker, session->spare/d
