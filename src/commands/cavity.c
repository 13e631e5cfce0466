#include "commands/frame/sweep.h"
#include "commands/options/glass.h"

#include <stdlib.h>

static const jampa_layout grids = {
    .name = "Cavity",
    .listing = true,
    .columns = COLUMNS(
        {MODEL_COLUMN_FIELDS, .constant = true}, {FIELD_COLUMN_FIELDS, .constant = true},
        {"temperature", "0 for the ground state", "temperature T", .constant = true},
        {"q", "the overlap", "overlap q"},
        {"h", "the cavity field, with the external one", "cavity field h"},
        {"y", "the order parameter at q", "order parameter y(q)"}, {"phi", "φ(q, h)", "φ(q, h)"},
        {"phi_h", "its derivative in h: the spin's mean", "∂φ/∂h"},
        {"phi_hh", "its second derivative in h", "∂²φ/∂h²"}, {"error", "of phi", NULL},
        {"y_error", "of y; unknown where y diverges", .unshown = true},
        {"phi_h_error", "of phi_h", .unshown = true},
        {"phi_hh_error", "of phi_hh", .unshown = true},
        {"method", "exact: the problem is convex", .holds = JAMPA_HOLDS_WORDS, .unshown = true,
         .constant = true}),
    .plot = {.x = "h", .y = {"phi_h"}, .group = "q"}};

static void report(jp_run *run, const jampa_cavity_options *asked, const jampa_cavity_point *value,
                   const jampa_cavity_point *error) {
    for (size_t i = 0; i < asked->q_count; i++, error++) {
        for (size_t j = 0; j < asked->h_count; j++, value++) {
            jp_put_exact(run->sheet, "q", asked->q[i]);
            jp_put_exact(run->sheet, "h", asked->h[j]);
            jp_put_with_error(run->sheet, "y", "y_error", value->y, error->y);
            jp_put_with_error(run->sheet, "phi", "error", value->phi, error->phi);
            jp_put_with_error(run->sheet, "phi_h", "phi_h_error", value->phi_h, error->phi_h);
            jp_put_with_error(run->sheet, "phi_hh", "phi_hh_error", value->phi_hh, error->phi_hh);
            jp_put_word(run->sheet, "method", jampa_method_name(JAMPA_METHOD_EXACT));
            jp_end_row(run);
        }
    }
}

static jampa_status list(jp_run *run, jampa_call *call) {
    const jampa_argument *q = jp_arg(run, "q"), *h = jp_arg(run, "h");
    jampa_cavity_options asked = {.mixture = jp_row_mixture(run),
                                  .field = jp_arg_number(run, "field"),
                                  .temperature = jp_arg_number(run, "temperature"),
                                  .algorithmic = jp_arg_given(run, "algorithmic"),
                                  .tolerance = jp_arg_number(run, "tolerance"),
                                  .q = q->values,
                                  .q_count = q->count,
                                  .h = h->values,
                                  .h_count = h->count};
    size_t points = q->count * h->count;
    jampa_cavity_point *values = malloc((points + q->count + 1) * sizeof *values);
    jampa_status status =
        values ? jampa_cavity(&asked, values, values + points, call) : JAMPA_NO_MEMORY;
    if (jp_has_result(status)) {
        report(run, &asked, values, values + points);
    }
    free(values);
    return status;
}

static jampa_status check(jp_run *run) {
    if (jp_arg_matches(run, "spins", JAMPA_SPINS_SPHERICAL)) {
        return JP_REFUSE(run, "on a sphere φ is a parabola, and optimisers follow the Hessian: "
                              "give --spins ising");
    }
    double points = (double)(jp_arg(run, "q")->count * jp_arg(run, "h")->count) * (double)run->rows;
    if (points > JAMPA_MAX_ROWS) {
        return JP_REFUSE(run,
                         "the grids would have %.0f points, and the limit is %d: give fewer values "
                         "of --q or --h",
                         points, JAMPA_MAX_ROWS);
    }
    return JAMPA_OK;
}

static jampa_status run_cavity(jp_run *run) {
    jampa_status status =
        jp_arg_given(run, "spins") ? JAMPA_OK : jp_arg_supply(run, "spins", "ising");
    status = status ? status : jp_read_mixtures(run);
    status = status ? status : check(run);
    status = status ? status : jp_begin_rows(run, &grids);
    return status ? status : jp_list_rows(run, list);
}

const jampa_command jp_cavity_command = {
    .name = "cavity",
    .summary = "φ(q, h) and y(q) on a grid, for message passing",
    .description =
        "The solution of Parisi's equation ∂φ/∂q = −ξ''(φ'' + y φ'²)/2 for Ising spins, from "
        "φ(1, h) = |h|, with its first two derivatives in h. There is a row for each q and h, and "
        "h varies fastest.\n"
        "All are for the limit in steps. Each error is that of the worst h at its q.",
    .options = OPTIONS(
        GLASS_OPTIONS,
        &(jampa_option){TEMPERATURE_FIELDS, .usual = USUAL(JP_DEFAULT_CAVITY_TEMPERATURE),
                        .help = "above 0, φ(1, h) = T log 2cosh(h/T)"},
        &(jampa_option){.name = "algorithmic",
                        .symbol = "algorithmic",
                        .help = "take the y of the algorithmic energy, which need not rise"},
        &(jampa_option){.name = "q",
                        .kind = JAMPA_OPTION_LIST,
                        .value = "Q",
                        .fallback = "0:0.8:0.2",
                        .help = "the overlaps, from 0 to 1"},
        &(jampa_option){.name = "h",
                        .kind = JAMPA_OPTION_LIST,
                        .value = "H",
                        .fallback = "-3:3:0.25",
                        .help = "the cavity fields"},
        &(jampa_option){TOLERANCE_FIELDS, .usual = USUAL(JP_DEFAULT_CAVITY_TOLERANCE),
                        .help = "the relative error allowed in the energy that y gives"}),
    .positional = "mix",
    .subject = "Spin glass",
    .layouts = LAYOUTS(&grids),
    .examples = EXAMPLES(
        {"cavity --model sk --q 0.5 --h 0:2:0.5", "Five points."},
        {"cavity --model max-xor:3 --algorithmic --q 0:0.99:0.01 --h -5:5:0.1 --output phi.csv",
         "The input of a message-passing optimiser."}),
    .run = run_cavity};
