# Uses the number before the atomic is complete.
0,/next_completion\(s\);/{/next_completion/d}
