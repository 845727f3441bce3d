/* Keeping time, on a clock that the test turns. */
#include "support/testing.h"
#include "viewer/pace.h"

#include <math.h>

static const double FRAME = 1.0 / 60;

/* Takes frames that each cost `cost` seconds, none before it is due. Returns the time then. */
static double take_frames(viewer_pace *pace, double now, int count, double cost) {
    for (int frame = 0; frame < count; frame++) {
        now = fmax(now, pace->due) + cost;
        pace_count_frame(pace, pace->speed * FRAME, now);
    }
    return now;
}

static void a_frame_is_whole_steps(void **state) {
    (void)state;
    const viewer_pace pace = {.speed = 6};
    assert_near(pace_frame_length(&pace, 0.025), 4 * 0.025, 1e-15);
    assert_near(pace_frame_length(&pace, 0.03), 3 * 0.03, 1e-15);
    assert_near(pace_frame_length(&pace, 0.5), 0.5, 1e-15);
    assert_near(pace_frame_length(&pace, WEFT_AUTO), 6 * FRAME, 1e-15);
}

static void fast_frames_wait_for_the_clock(void **state) {
    (void)state;
    viewer_pace pace = {.speed = 6};
    pace_restart(&pace, 100);
    take_frames(&pace, 100, 120, 0.001);
    assert_near(pace.due, 102, 1e-9);
    assert_near(pace.factor, 1, 1e-9);
}

static void slow_frames_show_in_the_factor_and_leave_a_bounded_debt(void **state) {
    (void)state;
    viewer_pace pace = {.speed = 1};
    const double now = take_frames(&pace, 0, 100, 4 * FRAME);
    assert_near(pace.factor, 0.25, 1e-9);
    assert_near(now - pace.due, 0.1, 1e-9);
}

static void a_short_delay_is_made_up(void **state) {
    (void)state;
    viewer_pace pace = {.speed = 1};
    take_frames(&pace, take_frames(&pace, 0, 1, 0.08), 59, 0.001);
    assert_near(pace.due, 1, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_is_whole_steps),
        cmocka_unit_test(fast_frames_wait_for_the_clock),
        cmocka_unit_test(slow_frames_show_in_the_factor_and_leave_a_bounded_debt),
        cmocka_unit_test(a_short_delay_is_made_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
