/* What passes over the socket between the library and a codec, the child process that holds the image
 * libraries. Both ends come from one build, so structures go as they are. Each side sends a pz_message and
 * then its payload; the codec answers every request once, and exits when the socket closes. */
#ifndef PZ_IMAGE_WIRE_H
#define PZ_IMAGE_WIRE_H

#include <limits.h>

#include "image/picture.h"

enum { PZ_WIRE_VERSION = 1 };

typedef enum {
    PZ_READ_PNG,
    PZ_READ_JPEG,
    PZ_READ_TIFF,
    PZ_READ_NIFTI,
    PZ_READ_OUTLINES,
    PZ_WRITE_PNG,
    /* From here on the work is GDCM's, which is slow to load and so has a codec of its own. */
    PZ_READ_DICOM,
    PZ_READ_DEEP_JPEG,
    PZ_JOBS
} pz_job;

/* The payload of PZ_READ_OUTLINES is a GVariant. For each image: the line of its name in
 * the file, its patient's number from 1, the number of the first patient with the same identity, its
 * modality, its path, and its polygons. Names and identifiers stay in the codec. */
#define PZ_OUTLINES_TYPE "a(uuussaa(dd))"

typedef struct {
    int version;
    pz_job job;  /* a reply that changes it asks for that job instead */
    bool mask;   /* the file holds labels, not brightness */
    int threads; /* that a decoder may use */
    char path[PATH_MAX];
    pz_error error;
    pz_picture picture; /* its `pixels` is the payload, whatever that holds */
    size_t size;        /* of the payload */
} pz_message;

/* Both are false when the other end has gone. Receiving replaces the payload, which the caller then owns. */
bool pz_message_send(int socket, const pz_message *message);
bool pz_message_receive(int socket, pz_message *message);

#endif
