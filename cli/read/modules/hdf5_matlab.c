/* MAT version 7.3, which is HDF5 with the axes reversed, text as UTF-16 numbers, and cells as
 * references. matio is not used for it, since it cannot read the files that Python writes. */
#include "hdf5_objects.h"

static bool holds_references(hid_t set) {
    hid_t type = H5Dget_type(set);
    bool holds = H5Tequal(type, H5T_STD_REF_OBJ) > 0;
    (void)H5Tclose(type);
    return holds;
}

static void read_cells(data_file *file, hid_t set, bool loads, jampa_array *array) {
    if (array->rank > 2 || (array->rank == 2 && array->shape[0] != 1 && array->shape[1] != 1)) {
        array->fault = "has cells in several rows and columns; save a list of them";
        return;
    }
    double count = array_count(array);
    hobj_ref_t *references = file_take_large(file, count * sizeof *references);
    if (H5Dread(set, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, references) < 0) {
        array->fault = UNREADABLE;
        return;
    }
    size_t wanted = loads || count < 1 ? (size_t)count : 1; /* the first shows what they are */
    jampa_array *cells = JP_TAKE(file, wanted, jampa_array);
    for (size_t i = 0; i < wanted; i++) {
        hid_t cell = H5Rdereference2(set, H5P_DEFAULT, H5R_OBJECT, &references[i]);
        matlab_read_set(file, cell, loads, true, &cells[i]);
        (void)H5Oclose(cell);
    }
    *array = (jampa_array){array->name};
    if (loads) {
        array_from_cells(file, cells, wanted, array);
    } else {
        array_describe_cells(wanted ? cells : NULL, (size_t)count, array);
    }
}

void matlab_read_set(data_file *file, hid_t set, bool loads, bool in_cell, jampa_array *array) {
    if (H5Aexists(set, "MATLAB_empty") > 0) { /* it holds the sizes, and no values */
        array_add_axis(array, 0);
        return;
    }
    if (H5Aexists(set, "MATLAB_object_decode") > 0) {
        array->fault = MATLAB_OBJECT;
        return;
    }
    hdf5_read_set(file, set, loads, array);
    if (!in_cell && holds_references(set)) {
        read_cells(file, set, loads, array);
    } else if (!array->fault && !array->is_text && hdf5_says(set, "MATLAB_class", "char")) {
        array->is_text = true;
        if (loads && array->type != JAMPA_TYPE_INT32 && array_count(array) > 0) {
            array->fault = UNREADABLE;
        } else if (loads) {
            array_from_characters(file, array->values, sizeof(int32_t), in_cell, array);
        }
    }
}
