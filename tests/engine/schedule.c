/* The schedule with simulated devices, on a simulated clock. */
#include "engine/schedule.h"

#include <math.h>

#define LATENCY 2e-4 /* seconds that each batch costs besides its work */
#define IDLE 0.005   /* seconds between an idle seat's requests */

typedef struct {
    pz_seat seat;
    double speed; /* blocks a second */
    double slows_at, fails_at;
    double next_event, longest;
    uint64_t done;
    bool gone;
} simulated;

static double blocks_in(pz_range range) {
    return (double)(range.end - range.first);
}

static void step(pz_schedule *schedule, simulated *device, double now, unsigned char *covered) {
    pz_seat *seat = &device->seat;
    if (device->fails_at > 0 && now >= device->fails_at) {
        pz_schedule_leave(schedule, seat);
        device->gone = true;
        return;
    }
    if (seat->busy && pz_schedule_finish(schedule, seat, now)) {
        for (uint64_t block = seat->range.first; block < seat->range.end; block++)
            covered[block]++;
        device->done += seat->range.end - seat->range.first;
        device->longest = fmax(device->longest, now - seat->started);
    }
    double speed = device->slows_at > 0 && now >= device->slows_at ? device->speed / 1000 : device->speed;
    device->next_event =
        now + (pz_schedule_take(schedule, seat, now) ? LATENCY + blocks_in(seat->range) / speed : IDLE);
}

/* Returns when the job ended, having checked that each block counted once. */
static double simulate(simulated *devices, int count, uint64_t blocks) {
    pz_schedule *schedule = pz_schedule_new(blocks_in);
    g_autofree unsigned char *covered = g_new0(unsigned char, blocks);
    pz_schedule_add(schedule, (pz_range){NULL, 0, 64, 0, blocks / 20});
    pz_schedule_add(schedule, (pz_range){NULL, 1, 64, blocks / 20, blocks});
    for (int d = 0; d < count; d++) {
        devices[d].seat.device = &devices[d];
        devices[d].seat.grain = 512;
        pz_schedule_join(schedule, &devices[d].seat);
    }
    double now = 0;
    while (!pz_schedule_done(schedule)) {
        simulated *next = devices;
        for (simulated *device = devices; device < devices + count; device++)
            next = !device->gone && (next->gone || device->next_event < next->next_event) ? device : next;
        now = next->next_event;
        step(schedule, next, now, covered);
    }
    for (uint64_t block = 0; block < blocks; block++)
        g_assert_cmpint(covered[block], ==, 1);
    pz_schedule_free(schedule);
    return now;
}

static void test_unequal_speeds(void) {
    for (uint64_t blocks = 5000; blocks <= 500000; blocks *= 10) {
        simulated devices[] = {{.speed = 10}, {.speed = 100}, {.speed = 10000}};
        g_assert_cmpfloat(simulate(devices, 3, blocks), <, 1.1 * (double)blocks / 10110);
        g_assert_cmpfloat(devices[2].longest, <=, 0.101);
        if (blocks == 500000)
            g_assert_cmpfloat_with_epsilon((double)devices[1].done / (double)blocks, 100.0 / 10110, 0.001);
    }
}

static void test_many_equal_seats(void) {
    simulated devices[64] = {0};
    for (int d = 0; d < 64; d++)
        devices[d].speed = 2000;
    g_assert_cmpfloat(simulate(devices, 64, 128000), <, 1.1);
}

static void test_stalled_device_is_overtaken(void) {
    simulated devices[] = {{.speed = 1000, .slows_at = 1}, {.speed = 1000}};
    g_assert_cmpfloat(simulate(devices, 2, 5000), <, 1.1 * 4);
}

static void test_failed_device_hands_back(void) {
    simulated devices[] = {{.speed = 9000, .fails_at = 0.5}, {.speed = 1000}};
    simulate(devices, 2, 10000);
    g_assert_cmpuint(devices[1].done, >, 5000);
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/schedule/unequal-speeds", test_unequal_speeds);
    g_test_add_func("/schedule/many-equal-seats", test_many_equal_seats);
    g_test_add_func("/schedule/stalled-device", test_stalled_device_is_overtaken);
    g_test_add_func("/schedule/failed-device", test_failed_device_hands_back);
    return g_test_run();
}
