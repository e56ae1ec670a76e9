/* The little of GDCM that dicom.c needs, for C. No identity field is ever asked for. */
#ifndef PZ_IMAGE_CODEC_GDCM_H
#define PZ_IMAGE_CODEC_GDCM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gdcm_file gdcm_file;
typedef struct gdcm_set gdcm_set; /* a data set, which its file owns */

typedef enum { GDCM_GREY, GDCM_INVERSE, GDCM_PALETTE, GDCM_RGB, GDCM_YBR, GDCM_OTHER } gdcm_colours;

typedef struct {
    unsigned width, height, frames, channels;
    unsigned bits_allocated, bits_stored;
    bool is_signed, planar, rle, big_endian, deflated;
    bool cut_short; /* the file ends inside its pixel data; unknown when it is deflated */
    gdcm_colours colours;
    size_t size; /* of the decoded pixels */
} gdcm_layout;

/* Each returns NULL for a file that holds no image that GDCM can parse. */
gdcm_file *gdcm_open_dicom(const char *path, gdcm_layout *layout);
gdcm_file *gdcm_open_jpeg(const char *path, gdcm_layout *layout);
void gdcm_close(gdcm_file *file);

bool gdcm_decode(gdcm_file *file, void *pixels);
/* Turns the decoded indices into RGB with samples of the same size. */
bool gdcm_apply_palette(gdcm_file *file, const void *indices, size_t size, void *rgb);

/* Tags are written 0xGGGGEEEE. A NULL set has no items and no values. */
const gdcm_set *gdcm_root(gdcm_file *file);
const gdcm_set *gdcm_item(gdcm_file *file, const gdcm_set *set, uint32_t tag, size_t index);
/* An element's bytes, in the machine's order, or NULL when it is absent or empty. */
const char *gdcm_value(const gdcm_set *set, uint32_t tag, size_t *size);

#ifdef __cplusplus
}
#endif
#endif
