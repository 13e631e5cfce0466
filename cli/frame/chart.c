/* Turns a run's rows into the series of its figure, as the layout's chart says. */
#include "frame/invocation.h"
#include "frame/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The swept option along x, or null if x is a column of results. */
static const argument *x_argument(const invocation *run) {
    const char *named = run->layout->chart.x;
    const argument *best = NULL;
    for (size_t i = 0; i < run->argument_count; i++) {
        const argument *each = &run->arguments[i];
        const char *key = option_key(each->declared);
        if (each->list.count && table_column(run->table, key) &&
            (named ? strcmp(key, named) == 0 : !best || each->list.count > best->list.count)) {
            best = each;
        }
    }
    return best;
}

static const char *x_key(const invocation *run) {
    const argument *along = x_argument(run);
    return along ? option_key(along->declared) : run->layout->chart.x;
}

static const char *label_of(const invocation *run, const char *key) {
    const column *found = table_column(run->table, key);
    return found && found->label ? found->label : key;
}

static axis labelled(const invocation *run, axis along, const char *key) {
    along.label = along.label ? along.label : label_of(run, key);
    return along;
}

jampa_status chart_begin(invocation *run) {
    const chart *plan = &run->layout->chart;
    if (!plan->y[0]) {
        return JAMPA_OK;
    }
    const argument *along = x_argument(run);
    size_t curves = run->rows / (along ? along->list.count : 1);
    if (curves > MAX_SERIES / CHART_CURVES) {
        return complain(JAMPA_BAD_INPUT,
                        "the plot would have %zu curves, and the limit is %d: sweep fewer values",
                        curves, MAX_SERIES / CHART_CURVES);
    }
    run->figure->x = labelled(run, plan->x_axis, x_key(run));
    run->figure->y = labelled(run, plan->y_axis, plan->y[0]);
    return JAMPA_OK;
}

void add_to_name(char name[NAME_SIZE], const char *symbol, const char *value) {
    size_t used = strlen(name);
    (void)snprintf(name + used, NAME_SIZE - used, "%s%s%s%s", used ? ", " : "",
                   symbol ? symbol : "", symbol ? " = " : "", value);
}

void name_swept(const invocation *run, const char *along, char name[NAME_SIZE]) {
    for (size_t i = 0; i < run->argument_count; i++) {
        const argument *each = &run->arguments[i];
        if (each->list.count > 1 && !(along && strcmp(each->declared->name, along) == 0)) {
            double value = argument_value(each, run->row);
            const option *declared = each->declared;
            const char *text = option_word(declared, value);
            numeral number = typeset_numeral(value);
            const char *symbol = declared->symbol ? declared->symbol : declared->name;
            add_to_name(name, declared->kind == OPTION_WORDS ? NULL : symbol,
                        text ? text : number.text);
        }
    }
}

static void name_group(const invocation *run, char name[NAME_SIZE]) {
    const argument *along = x_argument(run);
    name_swept(run, along ? along->declared->name : NULL, name);
    const cell *group = table_cell(run->table, run->layout->chart.group);
    if (group && group->kind > CELL_UNKNOWN) {
        numeral number = exact_numeral(group->number);
        add_to_name(name, NULL, group->text ? group->text : number.text);
    }
}

static double x_position(invocation *run) {
    const argument *along = x_argument(run);
    const cell *item = table_cell(run->table, x_key(run));
    if (item && item->text) {
        return figure_category(run->figure, item->text);
    }
    /* Numbers swept beside a word, as in --steps 1,2,full, are categories too. */
    for (size_t i = 0; item && along && along->declared->words && i < along->list.count; i++) {
        if (option_word(along->declared, along->list.values[i])) {
            return figure_category(run->figure, exact_numeral(item->number).text);
        }
    }
    return table_number(run->table, x_key(run));
}

void chart_row(invocation *run) {
    const chart *plan = &run->layout->chart;
    if (!plan->y[0]) {
        return;
    }
    char group[NAME_SIZE] = "";
    name_group(run, group);
    double x = x_position(run);
    series *first = figure_series(run->figure, group, plan->style);
    for (size_t i = 0; i < CHART_CURVES && plan->y[i] && first; i++) {
        double y = table_number(run->table, plan->y[i]);
        if (i == 0) {
            series_add(first, x, y, table_number(run->table, plan->bars));
        } else if (isfinite(y)) {
            char name[NAME_SIZE];
            memcpy(name, group, sizeof name);
            add_to_name(name, NULL, label_of(run, plan->y[i]));
            series_add(figure_companion(run->figure, name, first, (int)i), x, y, NAN);
        }
    }
}
