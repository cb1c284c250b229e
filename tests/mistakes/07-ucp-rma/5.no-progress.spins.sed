# Mends only the order.
/ucp_worker_progress/d
