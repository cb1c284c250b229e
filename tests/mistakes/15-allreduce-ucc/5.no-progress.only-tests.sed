# Tests the collective, and never lets UCC work.
s/ucc_context_progress\(team.context\);/{}/
