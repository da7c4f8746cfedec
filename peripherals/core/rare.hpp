#pragma once

// Marks a function that a hot path calls now and then. It saves the caller's registers itself, so that the call costs
// nothing while it is not made.
#if defined(__clang__) && __clang_major__ >= 17
#define BOARDLESS_RARE [[gnu::noinline, clang::preserve_most]]
#else
#define BOARDLESS_RARE [[gnu::noinline]]
#endif
