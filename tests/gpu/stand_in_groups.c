/* Runs work-groups on the calling thread. Each work-item has a stack of its own and gives way at a barrier.
 */
#include <glib.h>
#include <stdbool.h>
#include <ucontext.h>

#include "stand_in.h"

enum { STACK_BYTES = 32 << 10 };

typedef struct {
    ucontext_t context;
    bool finished;
} work_item;

typedef struct {
    void (*body)(const void *);
    const void *argument;
    ucontext_t scheduler;
    work_item *current; /* NULL while a work-item runs on the thread's own stack */
} launch;

__thread unsigned stand_in_group, stand_in_item;
static __thread launch *running;

void stand_in_barrier(void) {
    if (!running->current)
        g_error("work-item %u met a barrier that the first one did not", stand_in_item);
    swapcontext(&running->current->context, &running->scheduler);
}

static void item_main(void) {
    running->body(running->argument);
    running->current->finished = true;
}

static void prepare(work_item *item, void *stack) {
    getcontext(&item->context);
    item->context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    item->context.uc_link = &running->scheduler;
    item->finished = false;
    makecontext(&item->context, item_main, 0);
}

static void resume(work_item *items, unsigned number) {
    stand_in_item = number;
    running->current = items + number;
    swapcontext(&running->scheduler, &items[number].context);
    running->current = NULL;
}

/* If the first work-item meets no barrier, none may, and the others need no stacks. */
static void run_group(work_item *items, unsigned count, char *stacks) {
    prepare(items, stacks);
    resume(items, 0);
    if (items->finished) {
        for (stand_in_item = 1; stand_in_item < count; stand_in_item++)
            running->body(running->argument);
        return;
    }
    for (size_t number = 1; number < count; number++)
        prepare(items + number, stacks + number * STACK_BYTES);
    for (;; resume(items, 0)) {
        for (unsigned number = 1; number < count; number++) {
            resume(items, number);
            if (items[number].finished != items->finished)
                g_error("work-items 0 and %u met different numbers of barriers", number);
        }
        if (items->finished)
            return;
    }
}

void stand_in_run(unsigned groups, unsigned items, void (*body)(const void *), const void *argument) {
    launch self = {.body = body, .argument = argument};
    work_item *states = g_new(work_item, items);
    char *stacks = g_malloc((size_t)items * STACK_BYTES);
    running = &self;
    for (unsigned left = groups; left > 0; left--) { /* backwards, as nothing may rest on their order */
        stand_in_group = left - 1;
        run_group(states, items, stacks);
    }
    running = NULL;
    g_free(states);
    g_free(stacks);
}
