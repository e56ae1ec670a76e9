/* What is particular to the device back ends' screen: queues, windows, pivots, wide costs and several
 * devices. It runs on OpenCL, and on CUDA when that is the program's first argument. */
#include "trial.h"

static const pz_backend *backend = &pz_opencl_backend;

static const trial_plan TWO_CLASSES = {21, 34, 2, 3, 3, .limit = 3, .late_limit = 2, .pivot = {5, 9, 20}};
static const trial_plan MANY_CLASSES = {
    19, 7, 4, 1, 7, .class_cost = 1234567, .limit = 15000000, .late_limit = 15000000};
static const trial_plan EVERY_SUBSET = {9, 45, 2, 3, 3, .limit = PZ_MAX_COST, .late_limit = PZ_MAX_COST};
static const trial_plan FLOOD = {9, 30, 2, 3, 3, .limit = 9, .late_limit = -1, .pivot = {1, 4, 8}};
static const trial_plan NARROW = {18, 24, 2, 4, 4, "0.001", .limit = 2, .late_limit = 2};

static void *open_device(guint index) {
    pz_error error;
    g_autoptr(GArray) devices = devices_of(backend, &error);
    if (devices->len <= index) {
        g_test_skip("there are too few devices");
        return NULL;
    }
    void *handle = backend->open(&g_array_index(devices, pz_device, index), NULL, &error);
    if (!handle)
        g_error("%s", error.message);
    return handle;
}

static void run_on(void *handle, int lane, const trial_plan *plan) {
    pz_error error;
    g_autoptr(trial) self = trial_new(*plan);
    if (!trial_run(self, backend, handle, lane, &error))
        g_error("%s", error.message);
}

static void test_plan(const void *plan) {
    void *handle = open_device(0);
    if (!handle)
        return;
    run_on(handle, 0, plan);
    backend->close(handle);
}

/* The table then holds a case or two, a pass one tile and the queue one tile's cells. */
static void test_plan_in_little_memory(const void *plan) {
    g_setenv("PARZEN_DEVICE_BUDGET", "30000", TRUE);
    test_plan(plan);
    g_unsetenv("PARZEN_DEVICE_BUDGET");
}

/* A pass has several tiles, but the queue holds only one's cells. */
static void test_full_queue(void) {
    g_setenv("PARZEN_DEVICE_BUDGET", "50", TRUE);
    test_plan(&EVERY_SUBSET);
    g_unsetenv("PARZEN_DEVICE_BUDGET");
}

typedef struct {
    void *handle;
    int lane;
} worker;

static void *work(void *data) {
    const worker *self = data;
    run_on(self->handle, self->lane, self->lane ? &MANY_CLASSES : &TWO_CLASSES);
    run_on(self->handle, self->lane, self->lane ? &TWO_CLASSES : &FLOOD);
    return NULL;
}

static void test_two_devices(void) {
    void *second = open_device(1);
    if (!second)
        return;
    void *first = open_device(0);
    worker workers[] = {{first, 0}, {first, 1}, {second, 0}, {second, 1}};
    GThread *threads[G_N_ELEMENTS(workers)];
    for (size_t w = 0; w < G_N_ELEMENTS(workers); w++)
        threads[w] = g_thread_new("lane", work, workers + w);
    for (size_t w = 0; w < G_N_ELEMENTS(workers); w++)
        g_thread_join(threads[w]);
    pz_device_times times = backend->times(second);
    g_assert_cmpfloat(times.compute, >, 0);
    g_assert_cmpfloat(times.transfer, >, 0);
    g_assert_cmpfloat(backend->peak(second, NULL), >, 0);
    backend->close(first);
    backend->close(second);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    if (argc > 1 && g_str_equal(argv[1], "cuda"))
        backend = &pz_cuda_backend;
    pz_error error;
    g_autoptr(GArray) devices = devices_of(backend, &error);
    if (!devices) {
        g_print("skipped: %s\n", error.message);
        return 77;
    }
    g_test_add_data_func("/quick/two-classes", &TWO_CLASSES, test_plan);
    g_test_add_data_func("/quick/many-classes", &MANY_CLASSES, test_plan);
    g_test_add_data_func("/screen/flood", &FLOOD, test_plan);
    g_test_add_data_func("/screen/narrow-kernel", &NARROW, test_plan);
    g_test_add_data_func("/screen/little-memory/two-classes", &TWO_CLASSES, test_plan_in_little_memory);
    g_test_add_data_func("/screen/little-memory/many-classes", &MANY_CLASSES, test_plan_in_little_memory);
    g_test_add_func("/screen/full-queue", test_full_queue);
    g_test_add_func("/screen/two-devices", test_two_devices);
    return g_test_run();
}
