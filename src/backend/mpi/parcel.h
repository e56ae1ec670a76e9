/* A pz_work in a letter. The space is not sent: it follows from a few numbers. */
#ifndef PZ_BACKEND_MPI_PARCEL_H
#define PZ_BACKEND_MPI_PARCEL_H

#include "backend/mpi/letter.h"

/* Reference-counted, as a g_atomic_rc_box. */
typedef struct {
    pz_work_name name;
    pz_work work;
    pz_problem problem; /* its arrays lie in the letter */
    pz_letter *letter;
} pz_parcel;

/* The same letter serves every rank. */
GBytes *pz_parcel_pack(const pz_work *work);
/* Takes over the letter. */
pz_parcel *pz_parcel_unpack(pz_letter *letter);
void pz_parcel_release(void *parcel);

#endif
