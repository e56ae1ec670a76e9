#ifndef PZ_BASE_HELPER_H
#define PZ_BASE_HELPER_H

/* The path of libexec/parzen/NAME beside or above our own file, which suits a build tree and any prefix; or
 * NULL. One that someone else has put there is not ours to run. Free it with g_free. */
char *pz_find_helper(const char *name);

#endif
