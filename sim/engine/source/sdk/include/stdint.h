#ifndef __BL_STDINT_H
#define __BL_STDINT_H

typedef signed char __BL_NEWER(int8_t), __BL_NEWER(int_least8_t);
typedef unsigned char __BL_NEWER(uint8_t), __BL_NEWER(uint_least8_t);
typedef int __BL_NEWER(int16_t), __BL_NEWER(int_least16_t);
typedef unsigned int __BL_NEWER(uint16_t), __BL_NEWER(uint_least16_t);
typedef long __BL_NEWER(int32_t), __BL_NEWER(int_least32_t);
typedef unsigned long __BL_NEWER(uint32_t), __BL_NEWER(uint_least32_t);
typedef long long __BL_NEWER(int64_t), __BL_NEWER(int_least64_t);
typedef unsigned long long __BL_NEWER(uint64_t), __BL_NEWER(uint_least64_t);
typedef int __BL_NEWER(int_fast8_t), __BL_NEWER(int_fast16_t), __BL_NEWER(intptr_t);
typedef unsigned int __BL_NEWER(uint_fast8_t), __BL_NEWER(uint_fast16_t), __BL_NEWER(uintptr_t);
typedef long __BL_NEWER(int_fast32_t);
typedef unsigned long __BL_NEWER(uint_fast32_t);
typedef long long __BL_NEWER(int_fast64_t), __BL_NEWER(intmax_t);
typedef unsigned long long __BL_NEWER(uint_fast64_t), __BL_NEWER(uintmax_t);

#define INT8_MAX 127
#define INT16_MAX 32767
#define INT32_MAX 2147483647L
#define INT64_MAX 9223372036854775807LL
#define UINT8_MAX 255
#define UINT16_MAX 65535U
#define UINT32_MAX 4294967295UL
#define UINT64_MAX 18446744073709551615ULL
#define INT8_MIN (-INT8_MAX - 1)
#define INT16_MIN (-INT16_MAX - 1)
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MIN (-INT64_MAX - 1)

#define INT_LEAST8_MIN INT8_MIN
#define INT_LEAST8_MAX INT8_MAX
#define UINT_LEAST8_MAX UINT8_MAX
#define INT_LEAST16_MIN INT16_MIN
#define INT_LEAST16_MAX INT16_MAX
#define UINT_LEAST16_MAX UINT16_MAX
#define INT_LEAST32_MIN INT32_MIN
#define INT_LEAST32_MAX INT32_MAX
#define UINT_LEAST32_MAX UINT32_MAX
#define INT_LEAST64_MIN INT64_MIN
#define INT_LEAST64_MAX INT64_MAX
#define UINT_LEAST64_MAX UINT64_MAX
#define INT_FAST8_MIN INT16_MIN
#define INT_FAST8_MAX INT16_MAX
#define UINT_FAST8_MAX UINT16_MAX
#define INT_FAST16_MIN INT16_MIN
#define INT_FAST16_MAX INT16_MAX
#define UINT_FAST16_MAX UINT16_MAX
#define INT_FAST32_MIN INT32_MIN
#define INT_FAST32_MAX INT32_MAX
#define UINT_FAST32_MAX UINT32_MAX
#define INT_FAST64_MIN INT64_MIN
#define INT_FAST64_MAX INT64_MAX
#define UINT_FAST64_MAX UINT64_MAX
#define INTPTR_MIN INT16_MIN
#define INTPTR_MAX INT16_MAX
#define UINTPTR_MAX UINT16_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT16_MIN
#define PTRDIFF_MAX INT16_MAX
#define SIZE_MAX UINT16_MAX

#define INT8_C(value) value
#define INT16_C(value) value
#define INT32_C(value) value##L
#define INT64_C(value) value##LL
#define INTMAX_C(value) value##LL
#define UINT8_C(value) value
#define UINT16_C(value) value##U
#define UINT32_C(value) value##UL
#define UINT64_C(value) value##ULL
#define UINTMAX_C(value) value##ULL

#endif
