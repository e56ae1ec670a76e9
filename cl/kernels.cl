/* The device kernels, in the order that a batch meets them. */
#include "common.cl"

#include "measure.cl"

#include "tiles.cl"

#include "product.cl"

#include "subsets.cl"

#include "predict.cl"

#include "peak.cl"
