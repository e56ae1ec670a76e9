/* The macros and the bits of OpenCL C that the kernels in cl/ are written in, for CUDA. cl/opencl.cl is its
 * twin. */
#ifndef PZ_DIALECT_CUH
#define PZ_DIALECT_CUH

#include <math.h>
#include <stdint.h>

typedef uint32_t pz_u32;
typedef uint64_t pz_u64;

#define PZ_FUNCTION static __device__ __forceinline__
#define PZ_GLOBAL
#define PZ_LOCAL
#define PZ_SHARED __shared__
#define PZ_ENTRY __global__ void __launch_bounds__(PZ_ITEMS, PZ_RESIDENT)

#define GROUP ((int)blockIdx.x)
#define ITEM ((int)(threadIdx.x % PZ_ITEMS)) /* the remainder tells the compiler its range */
#define BARRIER() __syncthreads()
#define UNROLL _Pragma("unroll")
#define UNROLL_TWICE _Pragma("unroll 2")
#define ROLLED _Pragma("unroll 1")

#define atomic_add atomicAdd
#define atomic_max atomicMax
#define popcount __popc

/* Four lanes are the widest load that a thread has. */
template <typename T> struct alignas(4 * sizeof(T)) four { T x, y, z, w; };
typedef four<float> floats;
typedef four<int> ints;

template <typename T> PZ_FUNCTION four<T> spread(T a) {
    return {a, a, a, a};
}

template <typename T> PZ_FUNCTION four<T> LOAD(const T *from) {
    return {from[0], from[1], from[2], from[3]};
}

template <typename T> PZ_FUNCTION four<T> CHOOSE(ints mask, four<T> yes, four<T> no) {
    return {mask.x ? yes.x : no.x, mask.y ? yes.y : no.y, mask.z ? yes.z : no.z, mask.w ? yes.w : no.w};
}

#define FLOATS(a) spread<float>(a)
#define INTS(a) spread<int>(a)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators */
#define UNARY(Result, name, Type, lane)                                                                      \
    PZ_FUNCTION Result name(four<Type> a) {                                                                  \
        return {lane(a.x), lane(a.y), lane(a.z), lane(a.w)};                                                 \
    }
#define BINARY(name, Type, before, between)                                                                  \
    PZ_FUNCTION four<Type> name(four<Type> a, four<Type> b) {                                                \
        return {before(a.x between b.x), before(a.y between b.y), before(a.z between b.z),                   \
                before(a.w between b.w)};                                                                    \
    }
#define OPERATOR(Type, sign, before)                                                                         \
    BINARY(operator sign, Type, before, sign)                                                                \
    PZ_FUNCTION four<Type> operator sign(four<Type> a, Type b) {                                             \
        return a sign spread(b);                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define COMMA ,

OPERATOR(float, +, +)
OPERATOR(float, -, +)
OPERATOR(float, *, +)
OPERATOR(int, +, +)
OPERATOR(int, &, +)
OPERATOR(int, |, +)
OPERATOR(int, ^, +)
OPERATOR(int, <<, +)
OPERATOR(int, >>, +)
/* As in OpenCL, a lane where a comparison holds has all its bits set. */
OPERATOR(int, <, -)
OPERATOR(int, >, -)
OPERATOR(int, ==, -)
OPERATOR(int, !=, -)
UNARY(ints, operator~, int, ~)
UNARY(ints, BITS_OF, float, __float_as_int)
UNARY(floats, AS_FLOATS, int, (float))
UNARY(floats, fabs, float, fabsf)
UNARY(floats, EXP2, float, exp2f)
BINARY(min, float, fminf, COMMA)
BINARY(max, float, fmaxf, COMMA)

#endif
