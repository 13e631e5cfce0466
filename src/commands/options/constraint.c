#include "commands/options/constraint.h"

const jampa_option jp_constraint_margin_option = {.name = "margin",
                                                  .kind = JAMPA_OPTION_NUMBERS,
                                                  .value = "SIGMA",
                                                  .symbol = "σ",
                                                  .help =
                                                      "what every constraint's value must exceed"};

const jampa_option jp_required_alpha_option = {ALPHA_FIELDS, .required = true,
                                               .help = "the constraints per variable"};

const jampa_option jp_allow_option = {
    .name = "allow",
    .kind = JAMPA_OPTION_TEXT,
    .value = "LO:HI,...",
    .symbol = "allow",
    .help = "in place of a margin: the intervals that a value may lie in; V:V is a point"};

const jampa_option jp_activation_option = {
    .name = "activation",
    .kind = JAMPA_OPTION_FUNCTION,
    .value = "NAME",
    .sweeps = true,
    .symbol = "",
    .help = "a wide two-layer network: relu, leaky-relu[:SLOPE], erf, tanh, square, abs, gelu or "
            "swish"};

const jampa_option jp_constraint_mix_option = {
    MIX_FIELDS, .help = "random polynomial constraints, whose terms of degree P have variance C"};

const jampa_option jp_constraint_spins_option = {
    SPINS_FIELDS, .help = "the variables: a unit vector, or ±1; by default " JP_DEFAULT_SPINS_WORD};

const jampa_option jp_spectrum_option = {
    .name = "spectrum",
    .kind = JAMPA_OPTION_LIST,
    .reads_file = true,
    .symbol = "spectrum",
    .value = "LIST|FILE",
    .help = "eigenvalues of the patterns' covariance, with equal weights"};

const jampa_option jp_ball_option = {.name = "ball",
                                     .kind = JAMPA_OPTION_LIST,
                                     .symbol = "ball",
                                     .value = "DIMENSION,RADIUS",
                                     .help =
                                         "each pattern is a ball, all of which must be satisfied"};

static jampa_status read_patterns(jp_run *run) {
    const jampa_argument *spectrum = jp_arg(run, "spectrum"), *ball = jp_arg(run, "ball");
    run->patterns =
        (jampa_patterns){.spectrum = spectrum->values, .spectrum_size = spectrum->count};
    if (ball->count == 2) {
        run->patterns.ball_dimension = ball->values[0];
        run->patterns.ball_radius = ball->values[1];
    } else if (ball->count) {
        return JP_REFUSE(run,
                         "--ball takes two numbers: give a dimension and a radius, as in 5,0.3");
    }
    return JAMPA_OK;
}

static size_t kernel_place(const jp_run *run) {
    return run->mixtures ? (size_t)(jp_row_mixture(run) - run->mixtures)
                         : jp_arg_index(run, "activation");
}

static jampa_status make_kernel(jp_run *run, jampa_kernel *kernel) {
    const jampa_argument *activation = jp_arg(run, "activation");
    if (run->mixtures) {
        return jampa_kernel_of_mixture(jp_row_mixture(run), kernel, &run->call);
    }
    return activation->function
               ? jampa_kernel_of_activation(activation->function, activation->user, kernel,
                                            &run->call)
               : jampa_kernel_named(jp_arg_text(run, "activation"), kernel, &run->call);
}

static jampa_status read_kernels(jp_run *run) {
    jampa_status status = jp_arg_given(run, "mix") ? jp_read_mixtures(run) : JAMPA_OK;
    size_t count = 1;
    for (run->row = 0; status == JAMPA_OK && run->row < run->rows; run->row++) {
        count = kernel_place(run) < count ? count : kernel_place(run) + 1;
    }
    run->kernels = jp_allocate(run, count, sizeof(jampa_kernel));
    status = status || run->kernels ? status : JAMPA_NO_MEMORY;
    for (run->row = 0; status == JAMPA_OK && run->row < run->rows; run->row++) {
        jampa_kernel *kernel = run->kernels + kernel_place(run);
        status = kernel->degree ? JAMPA_OK : make_kernel(run, kernel);
    }
    run->row = 0;
    /* A function has no name for its column. */
    bool unnamed = status == JAMPA_OK && jp_arg(run, "activation")->function;
    return unnamed ? jp_arg_supply(run, "activation", "function") : status;
}

static const char *subject_of(const jp_run *run) {
    return jp_arg_given(run, "activation") ? "Two-layer network"
           : jp_arg_given(run, "mix")      ? "Polynomial constraints"
           : jp_arg_given(run, "spins")    ? "Perceptron"
                                           : "Spherical perceptron";
}

jampa_status jp_read_constraints(jp_run *run) {
    static const char *const optional[] = {"activation", "mix", "allow", "spins"};
    run->subject = subject_of(run);
    for (size_t i = 0; i < sizeof optional / sizeof *optional; i++) {
        if (!jp_arg_given(run, optional[i])) {
            jp_leave_out(run, optional[i]);
        }
    }
    jampa_status status = read_patterns(run);
    status = status ? status : jp_arg_conflict(run, "margin", "allow");
    status = status ? status : jp_arg_conflict(run, "activation", "mix");
    if (status != JAMPA_OK) {
        return status;
    }
    if (jp_arg_given(run, "coefficient") && !jp_arg_given(run, "mix")) {
        return JP_REFUSE(run, "--coefficient needs a mixture with a c in it, as in --mix 1:1,3:c");
    }
    bool has_kernel = jp_arg_given(run, "activation") || jp_arg_given(run, "mix");
    if (jp_arg_given(run, "allow")) {
        jp_leave_out(run, "margin");
        run->allowed = jp_allocate(run, 1, sizeof(jampa_set));
        status = run->allowed ? jampa_set_parse(jp_arg_text(run, "allow"), run->allowed, &run->call)
                              : JAMPA_NO_MEMORY;
    } else if (!jp_arg_given(run, "margin")) {
        status = has_kernel ? jp_arg_supply(run, "margin", "0")
                            : JP_REFUSE(run, "--margin is missing: give it, or --allow");
    }
    return status == JAMPA_OK && has_kernel ? read_kernels(run) : status;
}

jampa_constraint jp_row_constraint(const jp_run *run) {
    return (jampa_constraint){.allowed = run->allowed,
                              .kernel = run->kernels ? run->kernels + kernel_place(run) : NULL,
                              .spins = (jampa_spins)jp_arg_int(run, "spins")};
}

double jp_row_margin(const jp_run *run) {
    return jp_arg_given(run, "margin") ? jp_arg_number(run, "margin") : 0;
}
