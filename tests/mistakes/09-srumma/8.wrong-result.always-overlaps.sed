# Lets shared memory overlap.
s/if \(machine.overlaps\)/if (1)/
