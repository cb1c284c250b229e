# Posts where it should call progress.
s/ucc_context_progress\(team.context\);/ucc_collective_post(request);/
