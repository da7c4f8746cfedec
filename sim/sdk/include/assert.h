/* No guard: each inclusion looks at NDEBUG afresh. */
#undef assert

#ifdef NDEBUG
#define assert(test) ((void)0)
#else
void __assert_failed(const char* message);
#define __BL_LINE_TEXT(line) __BL_TEXT(line)
#define assert(test) ((test) ? (void)0 : __assert_failed(__FILE__ ":" __BL_LINE_TEXT(__LINE__) " " #test))
#endif
