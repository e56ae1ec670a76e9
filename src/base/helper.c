#include "base/helper.h"

#include <dlfcn.h>
#include <glib.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char place[] = "/libexec/parzen/";

/* The file of the shared library or program that holds this code. */
static char *own_file(void) {
    Dl_info info;
    struct link_map *map = NULL;
    bool library = dladdr1(place, &info, (void **)&map, RTLD_DL_LINKMAP) && map->l_name[0];
    return realpath(library ? map->l_name : "/proc/self/exe", NULL);
}

char *pz_find_helper(const char *name) {
    g_autofree char *folder = own_file();
    struct stat own, found;
    char *slash = folder && stat(folder, &own) == 0 ? strrchr(folder, '/') : NULL;
    for (int level = 0; slash && level < 4; level++, slash = strrchr(folder, '/')) {
        *slash = '\0';
        g_autofree char *path = g_strconcat(folder, place, name, NULL);
        if (stat(path, &found) == 0 && found.st_uid == own.st_uid)
            return g_steal_pointer(&path);
    }
    return NULL;
}
