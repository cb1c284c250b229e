# Never releases a request.
/ucc_collective_finalize/d
