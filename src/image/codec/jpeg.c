#include <setjmp.h>

#include "image/codec/codec.h"

#include <jerror.h>
#include <jpeglib.h>

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    pz_message *message;
} reader;

static void give_up(j_common_ptr jpeg) {
    reader *state = (reader *)jpeg;
    char cause[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, cause);
    pz_set_error(&state->message->error, PZ_BAD_INPUT, "it is cut short or damaged (libjpeg: %s)", cause);
    /* GDCM has the decoders for lossless JPEG and for more than 8 bits. */
    if (jpeg->err->msg_code == JERR_BAD_PRECISION || jpeg->err->msg_code == JERR_SOF_UNSUPPORTED)
        state->message->job = PZ_READ_DEEP_JPEG;
    longjmp(state->escape, 1);
}

/* libjpeg only warns about missing data, and paints it grey. */
static void on_warning(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL)
        give_up(jpeg);
}

static bool decode(reader *state, FILE *file) {
    struct jpeg_decompress_struct *jpeg = &state->jpeg;
    pz_picture *picture = &state->message->picture;
    if (setjmp(state->escape))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_stdio_src(jpeg, file);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->out_color_space != JCS_GRAYSCALE && jpeg->out_color_space != JCS_RGB)
        return codec_fail(state->message, "its colours are neither grey nor RGB");
    if (!pz_picture_allocate(picture, jpeg->image_width, jpeg->image_height, 1, jpeg->num_components, PZ_U8,
                             &state->message->error))
        return false;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, (JSAMPROW[]){pz_picture_row(picture, jpeg->output_scanline)}, 1);
    return jpeg_finish_decompress(jpeg);
}

bool codec_read_jpeg(FILE *file, pz_message *message) {
    reader state = {.message = message};
    state.jpeg.err = jpeg_std_error(&state.errors);
    state.errors.error_exit = give_up;
    state.errors.emit_message = on_warning;
    bool done = decode(&state, file);
    jpeg_destroy_decompress(&state.jpeg);
    return done;
}
