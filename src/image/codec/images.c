/* The jobs of parzen-images. */
#include "image/codec/codec.h"

const codec_job codec_jobs[PZ_JOBS] = {
    [PZ_READ_PNG] = codec_read_png,           [PZ_READ_JPEG] = codec_read_jpeg,
    [PZ_READ_TIFF] = codec_read_tiff,         [PZ_READ_NIFTI] = codec_read_nifti,
    [PZ_READ_OUTLINES] = codec_read_outlines, [PZ_WRITE_PNG] = codec_write_png};
