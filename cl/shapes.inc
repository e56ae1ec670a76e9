/* How the kernels are cut to fit a class of device. PARZEN_SHAPE picks another; see docs/gpu.md.
 *
 *   items      work-items in a work-group          width      floats in a vector
 *   rows       of a tile                           slice      training cases in the panels at once
 *   columns    of a tile                           across     neighbouring blocks that interleave their vectors
 *   height     rows of a register block            resident   work-groups that a compute unit should hold
 *   vectors    its columns, in vectors             handover   live cells at which a tile gives way to stage 2
 *
 * With more than two classes each cell needs a second register, so `columns` and `vectors` are halved.
 *
 *           name     items rows columns height vectors width slice across resident handover */
PZ_GPU_SHAPE(gpu,       256,  128,   128,     8,      2,    4,   16,     8,       2,      96)
PZ_GPU_SHAPE(gpu_small,  64,   64,    64,     8,      2,    4,   16,     8,       8,      32)
PZ_GPU_SHAPE(gpu_light, 256,   64,   128,     4,      2,    4,   16,     8,       3,      64)
PZ_GPU_SHAPE(gpu_large, 512,  256,   128,     8,      2,    4,   12,     8,       1,     192)
PZ_CPU_SHAPE(cpu16,       1,  256,   256,     8,      2,   16,   64,     1,       1,     384)
PZ_CPU_SHAPE(cpu8,        1,  256,   256,     4,      2,    8,   64,     1,       1,     384)
PZ_CPU_SHAPE(cpu4,        1,  256,   256,     4,      2,    4,   32,     1,       1,     384)
