# Takes the reply for the new value.
s/if \(task >=/if (++task >=/
