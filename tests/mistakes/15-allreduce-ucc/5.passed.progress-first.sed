# Makes progress before each test, and none for the team, whose test does so itself.
s/ucc_context_progress\(context\);/{}/
s/while \(ucc_collective_test.*/do/
s/ucc_context_progress\(team.context\);/& while (ucc_collective_test(request) > 0);/
