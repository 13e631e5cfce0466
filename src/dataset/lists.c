#include "dataset/lists.h"

/* Whether all parts have the first one's shape, but along one axis. */
static bool are_alike(const jampa_array *list, int free_axis) {
    const jampa_array *first = list->parts;
    bool alike = true;
    for (const jampa_array *part = first; part < first + list->shape[0]; part++) {
        alike &= part->rank == first->rank;
        for (int axis = 0; alike && axis < first->rank; axis++) {
            alike = axis == free_axis || part->shape[axis] == first->shape[axis];
        }
    }
    return alike;
}

static void check_parts(jp_job *job, const jampa_array *list) {
    for (size_t i = 0; i < list->shape[0]; i++) {
        const jampa_array *part = &list->parts[i];
        if (part->fault || part->is_text || part->storage || jp_element_count(part) == 0 ||
            part->rank >= JAMPA_MAX_AXES) {
            JP_REFUSE(job, "array %zu of the list %s", i + 1,
                      part->fault ? part->fault : "is empty, or is not plain numbers");
        }
    }
}

/* The samples come first, and the other axes keep their order, both by name and in memory. */
static void lay_out(const jampa_array *model, int axis, size_t rows, jampa_array *stack) {
    int order[JAMPA_MAX_AXES];
    int count = jp_list_flattened((jp_axes){axis, -1, model}, order);
    *stack = (jampa_array){.rank = 1 + count, .shape = {rows}, .strides = {1}};
    for (int i = 0; i < count; i++) {
        int place = order[i] + (axis < 0 || order[i] < axis);
        stack->shape[place] = model->shape[order[i]];
        stack->strides[place] = stack->strides[0];
        stack->strides[0] *= (ptrdiff_t)stack->shape[place];
    }
}

static const jampa_array *stack_along(jp_job *job, const jampa_array *list, int axis) {
    size_t rows = 0;
    bool holds_floats = true;
    for (size_t i = 0; i < list->shape[0]; i++) {
        rows += axis < 0 ? 1 : list->parts[i].shape[axis];
        holds_floats &= list->parts[i].type == JAMPA_TYPE_FLOAT32;
    }
    jampa_array *stack = JP_TAKE(job, 1, jampa_array);
    lay_out(list->parts, axis, rows, stack);
    stack->type = holds_floats ? JAMPA_TYPE_FLOAT32 : JAMPA_TYPE_FLOAT64;
    size_t width = (size_t)stack->strides[0], size = jp_type_size(stack->type);
    char *out = jp_take_matrix(job, rows, width, size);
    stack->values = out;
    size_t *all = jp_subset_of_all(job, rows > width ? rows : width).places;
    for (size_t i = 0; i < list->shape[0]; i++) {
        jp_view view = jp_view_array(job, &list->parts[i], (jp_axes){axis, -1, list->parts});
        jp_matrix part = {.values = out, .holds_floats = holds_floats};
        jp_gather(job, &view, (jp_subset){view.rows, all}, (jp_subset){width, all}, &part);
        JP_DROP(job, view.of_column);
        out += view.rows * width * size;
    }
    return stack;
}

const jampa_array *jp_stack_samples(jp_job *job, const jampa_array *list) {
    check_parts(job, list);
    if (!are_alike(list, -1)) {
        JP_REFUSE(job, "the %zu samples differ in shape; cut them all to one, such as %s",
                  list->shape[0], jp_shape_text(job, list->parts));
    }
    return stack_along(job, list, -1);
}

/* Arrays of one shape show nothing. Custom is then trusted if they are taller than wide, since a
 * list that was meant the other way round is seldom so. */
static int find_axis(jp_job *job, const jampa_array *list, bool is_custom, int axis) {
    const jampa_array *first = list->parts;
    if (axis < 0 && are_alike(list, -1)) {
        axis = list->storage == JAMPA_STORAGE_COLUMNS_LIST;
        if (!is_custom && (first->rank != 2 || first->shape[0] <= first->shape[1])) {
            JP_REFUSE(job,
                      "each class is %s, and its samples could lie along either axis; give "
                      "%s for a row a sample, or 1 for features × points",
                      jp_shape_text(job, first), jp_setting(job, "sample-axis", "0"));
        }
    }
    for (int other = 0; axis < 0 && other < first->rank; other++) {
        axis = are_alike(list, other) ? other : -1;
        if (is_custom && axis > 0) { /* as two layers' responses to the same samples have */
            JP_REFUSE(job,
                      "there are no labels, and each array has %zu rows; give %s and %s, or "
                      "%s if each array is a class",
                      first->shape[0], jp_option(job, "labels"), jp_option(job, "features"),
                      jp_setting(job, "sample-axis", JP_TEXT(job, "%d", other)));
        }
    }
    if (axis < 0 || axis >= first->rank || !are_alike(list, axis)) {
        JP_REFUSE(job, "the classes' arrays must have the same features; the first is %s",
                  jp_shape_text(job, first));
    }
    return axis;
}

const jampa_array *jp_stack_classes(jp_job *job, const jampa_array *list, int axis, bool is_custom,
                                    int32_t **part_of_row) {
    check_parts(job, list);
    axis = find_axis(job, list, is_custom, axis);
    const jampa_array *stack = stack_along(job, list, axis);
    *part_of_row = JP_TAKE(job, stack->shape[0], int32_t);
    for (size_t i = 0, row = 0; i < list->shape[0]; i++) {
        for (size_t k = 0; k < list->parts[i].shape[axis]; k++) {
            (*part_of_row)[row++] = (int32_t)i;
        }
    }
    jp_append(&job->remarks, "; ", "each class is an array, with its samples along axis %d", axis);
    return stack;
}
