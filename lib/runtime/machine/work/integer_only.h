/*
 * Comes first in a file whose functions counted code reaches between two of its instructions, with
 * its vector registers unsaved. Such a function may call nothing of libc's but `syscall`.
 */
#if !defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#pragma GCC target("general-regs-only")
#endif
