#include "commands/frame/figure.h"
#include "commands/frame/sweep.h"
#include "commands/options/constraint.h"

#include <math.h>
#include <string.h>

static const jampa_column columns[] = {
    GLASS_COLUMNS,
    GIVEN_COLUMN("activation"),
    GIVEN_COLUMN("allow"),
    MARGIN_COLUMN,
    {"kind", "at, dynamical, static or gardner", .holds = JAMPA_HOLDS_WORDS},
    {"temperature", "for a spin glass", "temperature T"},
    {"alpha", "for constraints, their number per variable", "constraints per variable α"},
    {"error", "of temperature or alpha", NULL},
    {"share", "alpha over the threshold", "share of the threshold α/α_{c}", .unshown = true},
    {"overlap", "of the states that appear or turn unstable", "overlap q"},
    {"preempted", "an earlier transition has ended the solution that has this one",
     .holds = JAMPA_HOLDS_BOOLS},
    {"method", "exact, or for constraints conjectured, as their entropy is",
     .holds = JAMPA_HOLDS_WORDS},
    {0}};

static const jampa_layout all_points = {.name = "Transitions", .listing = true, .columns = columns};
static const jampa_layout one_point = {.name = "Transition", .option = "kind", .columns = columns};

static bool is_glass(const jp_run *run) {
    return !jp_arg_given(run, "margin") && !jp_arg_given(run, "allow") &&
           !jp_arg_given(run, "activation");
}

static jampa_transitions_options describe(const jp_run *run) {
    jampa_transitions_options row = jampa_transitions_defaults();
    row.kinds = jp_arg_given(run, "kind") ? 1U << jp_arg_int(run, "kind") : row.kinds;
    if (is_glass(run)) {
        row.spins = (jampa_spins)jp_arg_int(run, "spins");
        row.mixture = jp_row_mixture(run);
        row.field = jp_arg_number(run, "field");
    } else {
        row.margin = jp_row_margin(run);
        row.constraint = jp_row_constraint(run);
    }
    return row;
}

/* The option along a phase diagram's x: the number with the most values. */
static const char *swept_number(const jp_run *run) {
    static const char *const names[] = {"field", "margin", "coefficient", "arity"};
    const char *longest = is_glass(run) ? "field" : "margin";
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        longest = jp_arg(run, names[i])->count > jp_arg(run, longest)->count ? names[i] : longest;
    }
    return longest;
}

/* A value that is not finite leaves a gap in its curve, if that has begun. */
static void draw(jp_run *run, const char *key, const char *curve, int dash, double value) {
    jampa_figure *figure = jp_figure(run, key);
    if (!figure) {
        return;
    }
    const char *along = swept_number(run);
    figure->x = jp_column_axis(run, along);
    figure->y = jp_column_axis(run, key);
    figure->y.log = strcmp(key, "alpha") == 0;
    const char *name = jp_join_names(run, jp_swept_name(run, along), curve);
    jampa_series *series = figure->series;
    while (series && strcmp(series->name, name) != 0) {
        series = series->next;
    }
    series = series || isnan(value) ? series : jp_series(figure, name, JAMPA_STYLE_LINE);
    if (series) {
        double x = jp_arg_number(run, along);
        series->dash = dash;
        jp_add_point(series, isnan(x) ? 0 : x, value, NAN);
    }
}

static void draw_points(jp_run *run, const jampa_transitions_result *found) {
    static const char *const curves[] = {"de Almeida-Thouless", "dynamical", "static", "Gardner"};
    if (!is_glass(run) && !jp_arg_given(run, "kind")) {
        draw(run, "alpha", "threshold", 0, found->alpha_c);
        draw(run, "share", "threshold", 0, 1);
    }
    for (int kind = 0; kind < JAMPA_TRANSITION_KINDS; kind++) {
        double value = found->points[kind].preempted ? NAN : found->points[kind].value;
        if (is_glass(run)) {
            draw(run, "temperature", curves[kind], kind, value);
        } else {
            draw(run, "alpha", curves[kind], kind, value);
            draw(run, "share", curves[kind], kind, value / found->alpha_c);
        }
    }
}

static void report(jp_run *run, const jampa_transitions_result *found) {
    const double sixth_decimal = 1e-6;
    bool any = false;
    draw_points(run, found);
    for (int kind = 0; kind < JAMPA_TRANSITION_KINDS; kind++) {
        const jampa_transition_point *point = &found->points[kind];
        double share = point->value / found->alpha_c;
        if (jp_arg_given(run, "kind") ? kind == jp_arg_int(run, "kind") : point->found) {
            jp_put_word(run->sheet, "kind",
                        jampa_transition_kind_name((jampa_transition_kind)kind));
            jp_put_with_error(run->sheet, is_glass(run) ? "temperature" : "alpha", "error",
                              point->value, point->error);
            jp_put_estimate(run->sheet, "share", share, sixth_decimal * share);
            jp_put_estimate(run->sheet, "overlap", point->overlap,
                            point->overlap == 0 ? 0 : sixth_decimal);
            jp_put_bool(run->sheet, "preempted", point->preempted);
            jp_put_word(
                run->sheet, "method",
                jampa_method_name(is_glass(run) ? JAMPA_METHOD_EXACT : JAMPA_METHOD_CONJECTURED));
            if (run->report.layout->listing) {
                jp_end_row(run);
            }
            any = true;
        }
    }
    if (!any && run->rows == 1) {
        jp_note(run, is_glass(run) ? "this model has none of the four transitions, down to the "
                                     "least temperature that can be solved"
                                   : "this model has none of the four transitions");
    }
}

static jampa_status read_glass(jp_run *run) {
    static const char *const unused[] = {"activation", "allow", "margin", "alpha", "share"};
    for (size_t i = 0; i < sizeof unused / sizeof *unused; i++) {
        jp_leave_out(run, unused[i]);
    }
    if (!jp_arg_given(run, "mix") && !jp_arg_given(run, "model")) {
        return JP_REFUSE(
            run,
            "no model: give a spin glass, as in --model sk, or constraints, as in --margin -1");
    }
    return jp_read_mixtures(run);
}

static jampa_status read_constraints(jp_run *run) {
    static const char *const of_glasses[] = {"model", "arity", "field"};
    for (size_t i = 0; i < sizeof of_glasses / sizeof *of_glasses; i++) {
        if (jp_arg_given(run, of_glasses[i])) {
            return JP_REFUSE(run,
                             "--%s is for a spin glass, and --margin, --allow and --activation are "
                             "for constraints: give one kind of model",
                             of_glasses[i]);
        }
    }
    jp_leave_out(run, "field");
    jp_leave_out(run, "temperature");
    if (!jp_arg_given(run, "mix")) {
        jp_leave_out(run, "model");
    }
    return jp_read_constraints(run);
}

DEFINE_SWEEP(sweep, jampa_transitions, describe, report);

static jampa_status run_transitions(jp_run *run) {
    jampa_status status = is_glass(run) ? read_glass(run) : read_constraints(run);
    return status ? status : jp_run_sweep(run, sweep);
}

const jampa_command jp_transitions_command = {
    .name = "transitions",
    .summary = "phase transitions, and phase diagrams",
    .description =
        "The temperatures at which a spin glass changes phase or, with --margin, --allow or "
        "--activation, the loads at which the solutions of constraints do.\n"
        "at: the single state turns unstable (de Almeida and Thouless). dynamical: many states "
        "appear. static: a few of them take over. gardner: those turn unstable in their turn.\n"
        "Sweep a field, a margin or a coefficient, and --plot draws the phase diagram.",
    .options = OPTIONS(GLASS_OPTIONS, &jp_activation_option, &jp_allow_option,
                       &jp_constraint_margin_option,
                       &(jampa_option){.name = "kind",
                                       .kind = JAMPA_OPTION_WORDS,
                                       .words = WORDS({"at", JAMPA_TRANSITION_AT},
                                                      {"dynamical", JAMPA_TRANSITION_DYNAMICAL},
                                                      {"static", JAMPA_TRANSITION_STATIC},
                                                      {"gardner", JAMPA_TRANSITION_GARDNER}),
                                       .help = "by default, all that the model has"}),
    .positional = "mix",
    .subject = "Spin glass",
    .layouts = LAYOUTS(&all_points, &one_point),
    .examples = EXAMPLES(
        {"transitions --spins ising --mix 3:0.5", "The three transitions of the 3-spin glass."},
        {"transitions --model sk --field 0:2:0.02 --plot sk.svg", "The de Almeida-Thouless line."},
        {"transitions --mix 2:1-c,4:c --coefficient 0:1:0.02 --plot mixture.svg",
         "A spherical mixture's phase diagram."},
        {"transitions --margin -3:0:0.25 --show share --plot perceptron.svg", "The perceptron's."}),
    .run = run_transitions};
