#include "backend/gpu/shape.h"

#include <string.h>

#include "base/error.h"

static const pz_shape SHAPES[] = {
#define PZ_GPU_SHAPE(name, ...) {#name, __VA_ARGS__},
#define PZ_CPU_SHAPE PZ_GPU_SHAPE
#include "shapes.inc"
};

static bool take_named(const char *name, pz_shape *shape, pz_error *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t s = 0; s < G_N_ELEMENTS(SHAPES); s++) {
        if (g_str_equal(SHAPES[s].name, name)) {
            *shape = SHAPES[s];
            return true;
        }
        g_string_append_printf(names, " %s", SHAPES[s].name);
    }
    return pz_fail(error, PZ_BAD_INPUT, "PARZEN_SHAPE: no shape is called '%s'; there are:%s", name,
                   names->str);
}

static int *field_named(pz_shape *shape, const char *name) {
#define MATCH(field)                                                                                         \
    if (g_str_equal(name, #field))                                                                           \
        return &shape->field;
    PZ_SHAPE_FIELDS(MATCH)
    MATCH(handover)
    return NULL;
}

static bool take_word(const char *word, pz_shape *shape, pz_error *error) {
    g_auto(GStrv) sides = g_strsplit(word, "=", 2);
    if (!strchr(word, '='))
        return take_named(word, shape, error);
    int *field = field_named(shape, sides[0]);
    guint64 number = 0;
    if (!field ||
        !g_ascii_string_to_unsigned(sides[1], 10, 1, field == &shape->handover ? 65536 : 1024, &number, NULL))
        return pz_fail(error, PZ_BAD_INPUT,
                       "PARZEN_SHAPE: '%s' is not a field of a shape and a number in its range", word);
    *field = (int)number;
    return true;
}

/* What the kernels take for granted, with two classes and with more. */
static const char *flaw_of(const pz_shape *shape) {
    if (shape->width != 4 && shape->width != 8 && shape->width != 16)
        return "width must be 4, 8 or 16";
    if (shape->vectors % 2 || shape->height * shape->vectors > 30)
        return "vectors must be even, and height x vectors at most 30";
    if (shape->slice % shape->width || shape->rows % shape->width || shape->rows % shape->height)
        return "slice must be a multiple of width, and rows of width and of height";
    if (shape->columns % (shape->across * shape->vectors * shape->width))
        return "columns must be a multiple of across x vectors x width";
    if (shape->rows / shape->height * (shape->columns / (shape->vectors * shape->width)) % shape->items)
        return "a tile's blocks must divide evenly among the items";
    if (shape->rows * shape->columns > 512 * 512)
        return "a tile may have at most 512 x 512 cells";
    return NULL;
}

bool pz_shape_choose(const char *usual, pz_shape *shape, pz_error *error) {
    const char *wish = g_getenv("PARZEN_SHAPE");
    g_auto(GStrv) words = g_strsplit(wish ? wish : "", ",", -1);
    if (!take_named(usual, shape, error))
        return false;
    for (char **word = words; *word; word++)
        if (!take_word(*word, shape, error))
            return false;
    const char *flaw = flaw_of(shape);
    return !flaw || pz_fail(error, PZ_BAD_INPUT, "PARZEN_SHAPE: %s", flaw);
}

bool pz_shape_same_code(const pz_shape *a, const pz_shape *b) {
#define SAME(field) &&a->field == b->field
    return true PZ_SHAPE_FIELDS(SAME);
}
