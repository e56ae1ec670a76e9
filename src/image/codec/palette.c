#include <string.h>

#include "image/codec/codec.h"

static bool indices_are_labels(codec_palette palette) {
    bool colour = false;
    for (size_t i = 0; i < palette.count; i++)
        colour |= palette.entry[i][0] != palette.entry[i][1] || palette.entry[i][1] != palette.entry[i][2];
    const uint8_t *first = palette.entry[0];
    return colour && ((first[0] | first[1] | first[2]) == 0 || first[3] == 0);
}

bool codec_apply_palette(pz_message *message, codec_palette palette) {
    if (message->mask && palette.count && indices_are_labels(palette))
        return true;
    g_auto(pz_picture) indices = message->picture;
    message->picture.pixels = NULL;
    if (!pz_picture_allocate(&message->picture, indices.width, indices.height, indices.slices, 4, PZ_U8,
                             &message->error))
        return false;
    uint8_t(*colours)[4] = message->picture.pixels;
    for (size_t p = 0, pixels = pz_picture_size(&message->picture) / 4; p < pixels; p++) {
        size_t index = pz_picture_sample(&indices, p * indices.channels);
        if (index >= palette.count)
            return codec_fail(message, "a pixel names a colour that its palette lacks");
        memcpy(colours[p], palette.entry[index], 4);
    }
    return true;
}
