#include <math.h>

#include "image/codec/codec.h"

/* After GLib, whose dirent.h would trip over this header's DT_UNKNOWN. */
#include <nifti2_io.h>

static const struct {
    int code, channels;
    pz_sample type;
} kinds[] = {{DT_UINT8, 1, PZ_U8},    {DT_INT8, 1, PZ_I8},     {DT_UINT16, 1, PZ_U16}, {DT_INT16, 1, PZ_I16},
             {DT_UINT32, 1, PZ_U32},  {DT_INT32, 1, PZ_I32},   {DT_UINT64, 1, PZ_U64}, {DT_INT64, 1, PZ_I64},
             {DT_FLOAT32, 1, PZ_F32}, {DT_FLOAT64, 1, PZ_F64}, {DT_RGB24, 3, PZ_U8},   {DT_RGBA32, 4, PZ_U8}};

/* `order` says which of the file's axes are the picture's x, y and z. */
static void describe(const nifti_image *header, const int order[3], pz_picture *picture) {
    if (header->scl_slope != 0 && picture->channels == 1) {
        picture->slope = header->scl_slope;
        picture->intercept = header->scl_inter;
    }
    double unit = header->xyz_units == NIFTI_UNITS_METER    ? 1e3
                  : header->xyz_units == NIFTI_UNITS_MICRON ? 1e-3
                                                            : 1;

    /* Scripts that know no geometry write the identity. */
    const nifti_dmat44 *to_world = header->sform_code > 0 ? &header->sto_xyz : &header->qto_xyz;
    bool identity = true;
    for (int row = 0; row < 4; row++)
        for (int axis = 0; axis < 3; axis++) {
            picture->place[row][axis] = to_world->m[axis][row < 3 ? order[row] : row] * unit;
            identity &= to_world->m[axis][row] == (row == axis);
        }
    picture->placed =
        !identity && (header->sform_code > 0 || header->qform_code > 0) ? PZ_PLACED : PZ_UNPLACED;

    double dx = header->pixdim[1 + order[0]], dy = header->pixdim[1 + order[1]];
    bool unset = !picture->placed && header->xyz_units == NIFTI_UNITS_UNKNOWN && dx == 1 && dy == 1;
    picture->pixel_area = unset ? 0 : fabs(dx * dy) * unit * unit;
}

/* The library's own loader turns NaN into 0, and prefers a.nii to the a.nii.gz that it was given. */
static bool read_voxels(const nifti_image *header, pz_message *message) {
    pz_picture *picture = &message->picture;
    bool paired = g_strcmp0(header->fname, header->iname) != 0 && nifti_find_file_extension(header->iname) &&
                  g_ascii_strncasecmp(nifti_find_file_extension(header->iname), ".img", 4) == 0;
    g_autofree char *other = paired ? nifti_findimgname(header->iname, header->nifti_type) : NULL;
    znzFile file = znzopen(other ? other : paired ? header->iname : message->path, "rb", true);
    if (znz_isnull(file))
        return codec_fail(message, "its .img file cannot be opened");
    size_t size = pz_picture_size(picture);
    char after = 0;
    /* Reading past the end makes zlib check its sum. */
    bool whole = znzseek(file, header->iname_offset, SEEK_SET) >= 0 &&
                 znzread(picture->pixels, 1, size, file) == size && znzread(&after, 1, 1, file) <= 1;
    znzclose(file);
    if (header->swapsize > 1 && header->byteorder != nifti_short_order())
        nifti_swap_Nbytes((int64_t)size / header->swapsize, header->swapsize, picture->pixels);
    return whole || codec_fail(message, "it is cut short or damaged");
}

static bool decode(const nifti_image *header, pz_message *message) {
    int64_t extent[8];
    for (int d = 1; d < 8; d++) {
        extent[d] = d <= header->dim[0] ? header->dim[d] : 1;
        if (d > 3 && extent[d] > 1)
            return codec_fail(message, "it holds several volumes; save the one to measure by itself");
    }
    /* A lone coronal or sagittal slice is one picture, not a stack of lines. Its bytes are in that order. */
    static const int orders[3][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}};
    const int *order = orders[extent[3] == 1 ? 0 : extent[2] == 1 ? 1 : extent[1] == 1 ? 2 : 0];
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
        if (kinds[k].code == header->datatype) {
            if (!pz_picture_allocate(&message->picture, extent[1 + order[0]], extent[1 + order[1]],
                                     extent[1 + order[2]], kinds[k].channels, kinds[k].type, &message->error))
                return false;
            describe(header, order, &message->picture);
            return read_voxels(header, message);
        }
    return codec_fail(message, "its voxels are %s, not real numbers of up to 64 bits",
                      nifti_datatype_string(header->datatype));
}

bool codec_read_nifti(FILE *file, pz_message *message) {
    (void)file;
    nifti_image *header = nifti_image_read(message->path, false);
    if (!header)
        return codec_fail(message, "it is cut short, or is no NIfTI file named .nii, .nii.gz or .hdr");
    bool done = decode(header, message);
    nifti_image_free(header);
    return done;
}
