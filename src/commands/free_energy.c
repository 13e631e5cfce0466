#include "commands/options/glass.h"
#include "commands/options/order.h"

#define MODEL_COLUMNS GLASS_COLUMNS, {"temperature", "T = 1/β", "temperature T"}, STEPS_COLUMN

static const jampa_layout energies = {
    .name = "FreeEnergy",
    .columns = COLUMNS(
        MODEL_COLUMNS, {"free_energy", "−(T/N) log Z", "free energy per spin"},
        {"error", "of free_energy", NULL}, {"energy", "per spin", "energy per spin"},
        {"energy_error", "of energy", .unshown = true},
        {"entropy", "per spin; on a sphere, relative to the whole of it", "entropy per spin"},
        {"entropy_error", "of entropy", .unshown = true},
        {"magnetisation", "per spin", "magnetisation per spin"},
        {"magnetisation_error", "of magnetisation", .unshown = true},
        {"overlap", "of a state with itself: the largest that occurs", "self-overlap"},
        {"overlap_error", "of overlap", .unshown = true},
        {"phase", "rs, 1rsb, 2rsb, …, full, or mixed: both jumps and a band",
         .holds = JAMPA_HOLDS_WORDS},
        {"method", "exact, or lower-bound with too few steps", .holds = JAMPA_HOLDS_WORDS}),
    .plot = {.y = {"free_energy"}}};

static const jampa_layout overlaps = {OVERLAPS_LAYOUT,
                                      .columns = COLUMNS(MODEL_COLUMNS, OVERLAPS_COLUMNS)};

static jampa_free_energy_options describe(const jp_run *run) {
    return (jampa_free_energy_options){.spins = (jampa_spins)jp_arg_int(run, "spins"),
                                       .mixture = jp_row_mixture(run),
                                       .field = jp_arg_number(run, "field"),
                                       .temperature = jp_arg_number(run, "temperature"),
                                       .steps = jp_arg_int(run, "steps"),
                                       .tolerance = jp_arg_number(run, "tolerance")};
}

static void report(jp_run *run, const jampa_free_energy_result *found) {
    jp_put_with_error(run->sheet, "free_energy", "error", found->free_energy, found->error);
    jp_put_with_error(run->sheet, "energy", "energy_error", found->energy, found->energy_error);
    jp_put_with_error(run->sheet, "entropy", "entropy_error", found->entropy, found->entropy_error);
    jp_put_with_error(run->sheet, "magnetisation", "magnetisation_error", found->magnetisation,
                      found->magnetisation_error);
    jp_put_with_error(run->sheet, "overlap", "overlap_error", found->overlap, found->overlap_error);
    jp_put_text(run->sheet, "phase", found->phase);
    jp_put_word(run->sheet, "method", jampa_method_name(found->method));
}

static jampa_status list(jp_run *run, jampa_call *call) {
    jampa_free_energy_options asked = describe(run);
    jampa_overlaps found;
    return jp_list_overlaps(run, jampa_free_energy_order_parameter(&asked, &found, call), &found,
                            asked.steps);
}

DEFINE_SWEEP(sweep, jampa_free_energy, describe, report, .list = list);

static jampa_status run_free_energy(jp_run *run) {
    jampa_status status = jp_read_mixtures(run);
    return status ? status : jp_run_sweep(run, sweep);
}

const jampa_command jp_free_energy_command = {
    .name = "free-energy",
    .summary = "a spin glass at a temperature",
    .description =
        "The free energy, energy, entropy, magnetisation and self-overlap of a mixed "
        "p-spin glass, whose energy has covariance N ξ(q) with ξ(q) = Σ C q^P.\n"
        "The order parameter x(q) is the chance that two samples overlap by q or less. "
        "K steps give it K heights between 0 and 1, and a lower bound on the free energy.",
    .options = OPTIONS(GLASS_OPTIONS,
                       &(jampa_option){TEMPERATURE_FIELDS, .required = true,
                                       .help = "above 0; ground-state is the limit at 0"},
                       &jp_steps_option, &jp_tolerance_option, &jp_overlaps_option),
    .positional = "mix",
    .subject = "Spin glass",
    .layouts = LAYOUTS(&energies, &overlaps),
    .examples =
        EXAMPLES({"free-energy --model sk --temperature 0.5", "The Sherrington-Kirkpatrick model."},
                 {"free-energy --spins ising --mix 3:0.5 --temperature 0.05:1:0.01 --show entropy "
                  "--plot entropy.svg",
                  "The entropy through two transitions."},
                 {"free-energy --model sk --temperature 0.4 --order-parameter", "Parisi's x(q)."}),
    .run = run_free_energy};
