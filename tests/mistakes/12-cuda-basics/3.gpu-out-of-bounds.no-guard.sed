# The spare threads of the last block are not held back.
/if \(i < n\)/d
