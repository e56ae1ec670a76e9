/* Compiles the kernels of cl/ in one shape, for two classes and for more. The build defines PZ_ITEMS and the
 * rest of the shape, and PZ_KERNEL_SET as its name in kernels.h. */
#include "dialect.cuh"

#include "kernels.h"

static_assert(PZ_WIDTH == 4, "a GPU shape has vectors of four");

namespace {
namespace two {
#define PZ_MANY 0
#include "kernels.cl"
#undef PZ_MANY
} // namespace two

namespace many {
#define PZ_MANY 1
#include "kernels.cl"
} // namespace many
} // namespace

#define FOR_TWO(name) (const void *)two::name,
#define FOR_MANY(name) (const void *)many::name,
const pz_cuda_kernels PZ_KERNEL_SET = {{{PZ_KERNELS(FOR_TWO)}, {PZ_KERNELS(FOR_MANY)}}};
