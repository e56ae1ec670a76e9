/* The CUDA back end's listing and its failures, which only the stand-in for the runtime can stage. */
#include <cuda_runtime_api.h>
#include <string.h>

#include "stand_in.h"
#include "trial.h"

static void test_listing(void) {
    g_autoptr(GArray) devices = devices_of(&pz_cuda_backend, NULL);
    g_assert_cmpuint(devices->len, ==, 2);
    const pz_device *second = &g_array_index(devices, pz_device, 1);
    g_assert_cmpint(second->index, ==, 1);
    g_assert_cmpstr(second->uuid, ==, "ab000000000000000000000000000001");
    g_assert_cmpstr(second->pci, ==, "0000:66:00");
    g_assert_cmpstr(second->unusable, ==, "");
    g_assert_false(second->is_host);
}

static void expect_no_device(cudaError_t status, const char *reason) {
    pz_error error;
    stand_in_set_driver(status);
    g_assert_null(devices_of(&pz_cuda_backend, &error));
    g_assert_nonnull(strstr(error.message, reason));
    stand_in_set_driver(cudaSuccess);
}

static void test_no_device(void) {
    expect_no_device(cudaErrorInsufficientDriver, "no NVIDIA driver");
    expect_no_device(cudaErrorNoDevice, "sees no GPU");
    expect_no_device(cudaErrorUnknown, "CUDA error 999");
}

static void expect_bad_shape(const char *shape, const char *reason) {
    pz_error error;
    g_setenv("PARZEN_SHAPE", shape, TRUE);
    g_assert_null(pz_cuda_backend.open(&(pz_device){0}, NULL, &error));
    g_assert_cmpint(error.status, ==, PZ_BAD_INPUT);
    g_assert_nonnull(strstr(error.message, reason));
    g_unsetenv("PARZEN_SHAPE");
}

static void test_bad_shapes(void) {
    expect_bad_shape("square", "gpu_small");
    expect_bad_shape("rows=0", "rows=0");
    expect_bad_shape("gpu,colour=3", "colour=3");
    expect_bad_shape("columns=100", "columns must be");
    expect_bad_shape("gpu,slice=8", "only the named GPU shapes");
}

/* Wherever the runtime gives out, the failure is reported and nothing is left behind. */
static void test_failure_at_every_call(void) {
    g_autoptr(trial) self = trial_new((trial_plan){6, 3, 2, 1, 2, .limit = 6, .late_limit = 6});
    int calls = 0;
    for (bool succeeded = false; !succeeded; calls++) {
        pz_error error = {.status = PZ_OK};
        stand_in_fail_after(calls);
        void *handle = pz_cuda_backend.open(&(pz_device){0}, NULL, &error);
        succeeded = handle && trial_run(self, &pz_cuda_backend, handle, 0, &error);
        g_assert_cmpint(error.status, ==, succeeded ? PZ_OK : PZ_FAILED);
        if (handle)
            pz_cuda_backend.close(handle);
        g_assert_cmpint(stand_in_resources(), ==, 0);
    }
    stand_in_fail_after(-1);
    g_assert_cmpint(calls, >, 40);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cuda/listing", test_listing);
    g_test_add_func("/cuda/no-device", test_no_device);
    g_test_add_func("/cuda/bad-shapes", test_bad_shapes);
    g_test_add_func("/cuda/failure-at-every-call", test_failure_at_every_call);
    return g_test_run();
}
