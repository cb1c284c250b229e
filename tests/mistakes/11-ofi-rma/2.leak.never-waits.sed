# Returns as soon as the writes have started.
s/next_completion\(s\);/continue;/
