/* A digest passes over rounding errors, and over nothing more. */
#include "core/digest.h"
#include "support/testing.h"

#include <math.h>

enum { COUNT = 30000 };

/* Coordinates, masses and stiffnesses, with zeros among them. */
static void fill(double *numbers) {
    const double scales[] = {1, 1e-5, 1e6, 0};
    for (int32_t i = 0; i < COUNT; i++) numbers[i] = scales[i % 4] * sin(i + 1);
}

static bool is_near_first(const double *numbers) {
    static double first[COUNT];
    fill(first);
    weft_digest a = {0}, b = {0};
    weft_digest_numbers(&a, first, COUNT);
    weft_digest_numbers(&b, numbers, COUNT);
    return weft_digest_is_near(&a, &b);
}

static void rounding_errors_do_not_count(void **unused) {
    (void)unused;
    static double numbers[COUNT];
    fill(numbers);
    for (int32_t i = 0; i < COUNT; i++) numbers[i] = numbers[i] * (1 + 1e-13) + 2e-16 * cos(i);
    assert_true(is_near_first(numbers));
}

static void one_small_change_counts(void **unused) {
    (void)unused;
    static double numbers[COUNT];
    const double changes[] = {1e-7, 1e-10, 0.1, 1e-10};
    for (int32_t i = 0; i < 40; i++) {
        fill(numbers);
        numbers[i] += changes[i % 4];
        assert_false(is_near_first(numbers));
    }
}

static void order_signs_and_words_count(void **unused) {
    (void)unused;
    static double numbers[COUNT];
    fill(numbers);
    const double first = numbers[0];
    numbers[0] = -first;
    assert_false(is_near_first(numbers));
    numbers[0] = numbers[4];
    numbers[4] = first;
    assert_false(is_near_first(numbers));

    weft_digest a = {0}, b = {0};
    weft_digest_word(&a, 1);
    weft_digest_word(&b, 2);
    assert_false(weft_digest_is_near(&a, &b));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounding_errors_do_not_count),
        cmocka_unit_test(one_small_change_counts),
        cmocka_unit_test(order_signs_and_words_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
