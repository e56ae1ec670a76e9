#include <stdio.h>
#include <stdlib.h>
#define KNOB(name, d)                                                                                        \
    ({                                                                                                       \
        static double v = -1;                                                                                \
        if (v < 0)                                                                                           \
            v = getenv("K_" name) ? atof(getenv("K_" name)) : (d);                                           \
        v;                                                                                                   \
    })
#ifdef STATS
static double st[4][4], st2[4];
#define STAT(at, s, v, t, a)                                                                                 \
    (st[s.arithmetic][0] += v, st[s.arithmetic][1] += v * t, st[s.arithmetic][2]++,                          \
     st[s.arithmetic][3] += v * s.reach)
#define STAT2(i, n) (st2[i] += n)
#else
#define STAT(...)
#define STAT2(...)
#endif
