/* The OpenCL program: the macros that the kernels are written in, and then the kernels. cuda/dialect.cuh is
 * its twin. The host defines the shape: PZ_ITEMS and the rest of shapes.inc, and PZ_MANY. */
#pragma OPENCL FP_CONTRACT ON

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)

typedef uint pz_u32;
typedef ulong pz_u64;
typedef PASTE(float, PZ_WIDTH) floats;
typedef PASTE(int, PZ_WIDTH) ints;

#define PZ_FUNCTION static inline __attribute__((always_inline))
#define PZ_GLOBAL __global
#define PZ_LOCAL __local
#define PZ_SHARED __local
#define PZ_ENTRY __kernel __attribute__((reqd_work_group_size(PZ_ITEMS, 1, 1))) void

#define GROUP ((int)get_group_id(0))
#define ITEM ((int)((uint)get_local_id(0) % PZ_ITEMS)) /* the remainder tells the compiler its range */
#if PZ_ITEMS == 1
#define BARRIER()
#else
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif
#define UNROLL _Pragma("unroll")
#define UNROLL_TWICE _Pragma("unroll 2")
#define ROLLED _Pragma("unroll 1")

#define FLOATS(x) ((floats)(x))
#define INTS(x) ((ints)(x))
#define BITS_OF(x) PASTE(as_int, PZ_WIDTH)(x)
#define AS_FLOATS(x) PASTE(convert_float, PZ_WIDTH)(x)
#define LOAD(pointer) PASTE(vload, PZ_WIDTH)(0, pointer) /* needs no alignment */
#define CHOOSE(mask, yes, no) select(no, yes, mask)
#define EXP2(x) exp2(x)

#include "half.h"

#include "job.h"

#include "kernels.cl"
