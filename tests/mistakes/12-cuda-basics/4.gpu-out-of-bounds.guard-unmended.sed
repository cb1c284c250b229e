# Only the launch is mended.
s/if \(i < n\)/if (i <= n)/
