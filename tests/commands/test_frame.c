/* The frame, through a command that exists only here. */
#include "commands/frame/figure.h"
#include "testing.h"

#include <string.h>

static const jampa_layout products = {
    .name = "Products",
    .columns = COLUMNS({"a", "a factor", "factor a"}, {"product", "a b", "a b"}, {"spare", "none"}),
    .plot = {.y = {"product"}}};

static jampa_status multiply(jp_run *run) {
    jp_leave_out(run, "spare");
    jampa_status status = jp_begin_rows(run, &products);
    const jampa_argument *bend = jp_arg(run, "bend");
    for (run->row = 0; status == JAMPA_OK && run->row < run->rows; run->row++) {
        double product = jp_arg_number(run, "a") * jp_arg_number(run, "b");
        jp_put_exact(run->sheet, "product",
                     bend->function ? bend->function(product, bend->user) : product);
        jp_end_row(run);
        status = jp_flush_rows(run);
    }
    jp_note(run, "ab: two rows");
    jp_note(run, "b: two rows");
    jp_note(run, "ab: two rows");
    jampa_figure *pairs = jp_figure(run, "pairs");
    jampa_categories animals = {3, (char *[]){"cat", "dog", "emu"}};
    jp_add_tiles(pairs, &animals, 0, 1, 1);
    jp_add_tiles(pairs, &animals, 2, 0, 2);
    return status;
}

static const jampa_command command = {
    .name = "multiply",
    .subject = "Products",
    .options =
        OPTIONS(&(jampa_option){"a", JAMPA_OPTION_NUMBERS, .symbol = "a"},
                &(jampa_option){"b", JAMPA_OPTION_INTEGERS, .usual = USUAL(2), .symbol = "b"},
                &(jampa_option){"bend", JAMPA_OPTION_FUNCTION}),
    .layouts = LAYOUTS(&products),
    .run = multiply};

static jampa_report *report_of(jampa_request request) {
    jampa_report *report = NULL;
    request.command = &command;
    assert_int_equal(jampa_run_command(&request, &report, NULL), JAMPA_OK);
    return report;
}

static void check_products(jampa_report *report, size_t count, const double *expected) {
    const jampa_sheet *sheet = report->sheets;
    assert_int_equal(sheet->count, count);
    assert_string_equal(sheet->columns[sheet->width - 1]->key, "product");
    for (size_t row = 0; row < count; row++) {
        assert_true(sheet->cells[(row + 1) * sheet->width - 1].number == expected[row]);
    }
    jampa_report_free(report);
}

static void lists_combine_and_arrays_pair(void **state) {
    (void)state;
    check_products(report_of((jampa_request){.arguments = {{"0.5,3"}, {"1:3"}}}), 6,
                   (double[]){0.5, 1, 1.5, 3, 6, 9});
    jampa_request paired = {.is_broadcast = true, .rows = 3};
    paired.arguments[0] = (jampa_argument){.count = 3, .values = (double[]){1, 2, 3}};
    paired.arguments[1] =
        (jampa_argument){.count = 2, .values = (double[]){10, 100}, .places = (size_t[]){1, 0, 1}};
    check_products(report_of(paired), 3, (double[]){100, 20, 300});
}

static void a_note_is_said_once_even_if_another_contains_it(void **state) {
    (void)state;
    jampa_report *report = report_of((jampa_request){.arguments = {{"1"}}});
    assert_string_equal(report->notes, "ab: two rows\nb: two rows\n");
    jampa_report_free(report);
}

static double shifted(double x, void *user) {
    return x + *(double *)user;
}

static void an_option_may_be_a_function(void **state) {
    (void)state;
    jampa_request request = {
        .arguments = {{"4"}, {0}, {.function = shifted, .user = &(double){1}}}};
    check_products(report_of(request), 1, (double[]){9});
}

static jampa_status count_rows(const jampa_request *request, const jampa_sheet *sheet, size_t first,
                               bool more_to_come) {
    (void)more_to_come;
    *(size_t *)request->user += sheet->count - first;
    return JAMPA_OK;
}

static void count_note(const jampa_request *request, const char *line) {
    *(size_t *)request->user += strstr(line, "two rows") != NULL;
}

static void each_note_is_taken_once_with_its_request(void **state) {
    (void)state;
    size_t taken = 0;
    jampa_report_free(
        report_of((jampa_request){.arguments = {{"1"}}, .take_note = count_note, .user = &taken}));
    assert_int_equal(taken, 2);
}

static void taken_rows_are_kept_only_for_a_figure(void **state) {
    (void)state;
    for (int draws = 0; draws < 2; draws++) {
        size_t taken = 0;
        jampa_report *report =
            report_of((jampa_request){.arguments = {{"1:50"}},
                                      .drawing = draws ? JAMPA_WILL_DRAW : JAMPA_DRAWS_NOT,
                                      .take_rows = count_rows,
                                      .user = &taken});
        assert_int_equal(taken, 50);
        assert_int_equal(report->sheets->count, draws ? 50 : 0);
        jampa_report_free(report);
    }
}

static void figures_follow_from_the_rows(void **state) {
    (void)state;
    jampa_report *report =
        report_of((jampa_request){.arguments = {{"3,-1,2"}, {"7"}}, .drawing = JAMPA_MAY_DRAW});
    const jampa_figure *figure = NULL;
    assert_int_equal(jampa_report_figure(report, NULL, &figure, NULL), JAMPA_OK);
    assert_string_equal(figure->title, "Products: b = 7");
    assert_string_equal(figure->x.label, "factor a");
    assert_true(figure->series->count == 3 && figure->series->points[0].y == -7);
    assert_int_equal(jampa_report_figure(report, "pairs", &figure, NULL), JAMPA_OK);
    assert_true(figure->x.category_count == 3 && figure->y.category_count == 3);
    for (size_t i = 0; i < 3; i++) {
        assert_string_equal(figure->x.categories[i], figure->y.categories[i]);
    }
    assert_int_equal(jampa_report_figure(report, "beauty", &figure, NULL), JAMPA_BAD_INPUT);
    jampa_report_free(report);
}

static void sampled_values_show_two_digits_of_their_error(void **state) {
    (void)state;
    static const struct {
        double value, error;
        const char *text;
    } cases[] = {{24.1732, 0.1281, "24.17 ± 0.13"}, {24.1732, 0.0996, "24.17 ± 0.10"},
                 {-1234.4, 56.2, "-1234 ± 56"},     {4.7912e-10, 1.3e-11, "4.79e-10 ± 1.3e-11"},
                 {0, 1.3e-11, "0 ± 1.3e-11"},       {0.4131, NAN, "~0.41"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jampa_cell cell = {JAMPA_CELL_SAMPLED, cases[i].value, .error = cases[i].error};
        jampa_numeral shown = jampa_cell_numeral(&cell);
        assert_string_equal(shown.text, cases[i].text);
    }
}

/* The fronts size their tables by these limits, and find everything by name. */
static void declarations_are_sound(void **state) {
    (void)state;
    const jampa_command *each = NULL;
    for (size_t index = 0; (each = jampa_command_at(index)); index++) {
        assert_true(each->summary && each->description && each->examples && *each->layouts);
        assert_null(jampa_option_at(each, JAMPA_MAX_OPTIONS - 8)); /* a front adds its own */
        for (size_t i = 0; jampa_option_at(each, i); i++) {
            const jampa_option *option = jampa_option_at(each, i);
            assert_non_null(option->help);
            assert_true(option->kind < JAMPA_OPTION_NUMBERS ? !option->usual : !option->fallback);
            for (size_t j = 0; j < i; j++) {
                assert_string_not_equal(jampa_option_at(each, i)->name,
                                        jampa_option_at(each, j)->name);
            }
        }
        for (const jampa_layout *const *layout = each->layouts; *layout; layout++) {
            assert_non_null((*layout)->name);
            assert_true((layout == each->layouts) == !(*layout)->option);
            for (const jampa_column *column = (*layout)->columns; column->key; column++) {
                assert_non_null(column->help);
                assert_null(strpbrk(column->key, "\"\\, "));
                assert_true(column - (*layout)->columns < JAMPA_MAX_COLUMNS - 8);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_combine_and_arrays_pair),
        cmocka_unit_test(a_note_is_said_once_even_if_another_contains_it),
        cmocka_unit_test(an_option_may_be_a_function),
        cmocka_unit_test(each_note_is_taken_once_with_its_request),
        cmocka_unit_test(taken_rows_are_kept_only_for_a_figure),
        cmocka_unit_test(figures_follow_from_the_rows),
        cmocka_unit_test(sampled_values_show_two_digits_of_their_error),
        cmocka_unit_test(declarations_are_sound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
