/* cuda/kernels.cu for the host's compiler. One thread runs all the work-items of a group in turn, so its
 * static variables serve as shared memory and plain arithmetic as atomics. */
#include <algorithm>
#include <cstring>
#include <utility>

#include "stand_in.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names */
#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static thread_local
#define __syncthreads stand_in_barrier
#define __popc __builtin_popcount

static int __float_as_int(float number) {
    int bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    return bits;
}
/* NOLINTEND(bugprone-reserved-identifier) */

struct position {
    unsigned x;
};
#define blockIdx (position{stand_in_group})
#define threadIdx (position{stand_in_item})

static int atomicAdd(int *sum, int term) {
    return std::exchange(*sum, *sum + term);
}

static int atomicMax(int *most, int other) {
    return std::exchange(*most, std::max(*most, other));
}

template <typename T> static T min(T a, T b) {
    return std::min(a, b);
}

template <typename T> static T max(T a, T b) {
    return std::max(a, b);
}

static int min(int a, int b) {
    return std::min(a, b);
}

#include "kernels.cu" /* NOLINT(bugprone-suspicious-include) */
