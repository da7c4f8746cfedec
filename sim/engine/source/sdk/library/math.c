/* The host computes each function. The figures are estimates of XC16's cycles in single precision. */

#include <errno.h>
#include <math.h>

#define WIDE_COST 3 /* How many times more 64 bits take. */

/* A NaN or an infinity out of finite arguments is an error. Classifying on the host keeps that free of cycles. */
unsigned __bl_math_errorf(float result, float x, float y);
unsigned __bl_math_error(double result, double x, double y);

static void set_error(unsigned kind) {
    errno = kind == 1 ? EDOM : ERANGE;
}

/* clang-format off */
#define BODY(type, suffix, name, cycles, y, ...)                     \
    {                                                                \
        __bl_estimate(cycles);                                       \
        const type result = __bl_##name##suffix(__VA_ARGS__);        \
        const unsigned error = __bl_math_error##suffix(result, x, y); \
        if (error != 0) {                                            \
            set_error(error);                                        \
        }                                                            \
        return result;                                               \
    }

#if __SIZEOF_DOUBLE__ == 4
#define DOUBLE_BODY(name, cycles, ...) BODY(float, f, name, cycles, __VA_ARGS__)
#else
#define DOUBLE_BODY(name, cycles, ...) BODY(double, , name, (cycles) * (long)WIDE_COST, __VA_ARGS__)
#endif

#define UNARY(name, cycles)                                  \
    float __bl_##name##f(float);                             \
    double __bl_##name(double);                              \
    float name##f(float x) BODY(float, f, name, cycles, x, x) \
    double name(double x) DOUBLE_BODY(name, cycles, x, x)

#define BINARY(name, cycles)                                              \
    float __bl_##name##f(float, float);                                   \
    double __bl_##name(double, double);                                   \
    float name##f(float x, float y) BODY(float, f, name, cycles, y, x, y) \
    double name(double x, double y) DOUBLE_BODY(name, cycles, y, x, y)

UNARY(fabs, 0)      BINARY(copysign, 0) BINARY(fmax, 40)    BINARY(fmin, 40)
UNARY(ceil, 100)    UNARY(floor, 100)   UNARY(rint, 100)    UNARY(round, 100)   UNARY(trunc, 100)
BINARY(fmod, 150)   UNARY(sqrt, 500)    BINARY(hypot, 900)
UNARY(acos, 2500)   UNARY(asin, 2500)   UNARY(atan, 2500)   BINARY(atan2, 3000)
UNARY(cos, 2500)    UNARY(sin, 2500)    UNARY(tan, 2500)
UNARY(cosh, 2500)   UNARY(sinh, 2500)   UNARY(tanh, 2500)
UNARY(exp, 2500)    UNARY(exp2, 2500)   UNARY(log, 2500)    UNARY(log10, 2500)  UNARY(log2, 2500)
UNARY(cbrt, 5000)   BINARY(pow, 5000)
UNARY(acosh, 3500)  UNARY(asinh, 3500)  UNARY(atanh, 3500)  UNARY(expm1, 2500)  UNARY(log1p, 2500)
UNARY(erf, 5000)    UNARY(erfc, 5000)   UNARY(lgamma, 9000) UNARY(tgamma, 9000)
UNARY(logb, 100)    UNARY(nearbyint, 100) BINARY(fdim, 150) BINARY(remainder, 300)

#define SCALING(type, suffix, host)                                       \
    type ldexp##suffix(type x, int exponent) {                            \
        __bl_estimate(50);                                                \
        return __bl_scale##host(x, exponent);                             \
    }                                                                     \
    type frexp##suffix(type x, int* exponent) {                           \
        __bl_estimate(50);                                                \
        *exponent = __bl_exponent##host(x);                               \
        return __bl_scale##host(x, -*exponent);                           \
    }                                                                     \
    type modf##suffix(type x, type* whole) {                              \
        __bl_estimate(150);                                               \
        *whole = __bl_trunc##host(x);                                     \
        return __bl_fraction##host(x);                                    \
    }                                                                     \
    long lrint##suffix(type x) {                                          \
        __bl_estimate(100);                                               \
        return (long)__bl_rint##host(x);                                  \
    }                                                                     \
    long lround##suffix(type x) {                                         \
        __bl_estimate(100);                                               \
        return (long)__bl_round##host(x);                                 \
    }

float __bl_scalef(float, int), __bl_fractionf(float);
double __bl_scale(double, int), __bl_fraction(double);
int __bl_exponentf(float), __bl_exponent(double);

SCALING(float, f, f)
#if __SIZEOF_DOUBLE__ == 4
SCALING(double, , f)
#else
SCALING(double, , )
#endif
/* clang-format on */

int signbit(double x) {
    return copysign(1, x) < 0;
}
