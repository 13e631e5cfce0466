/* HDF5 files, such as h5py's, AnnData's, netCDF-4 and MATLAB's -v7.3. An array's name is its path.
 */
#include "hdf5_objects.h"

#include <string.h>

typedef struct {
    data_file *file;
    const char *prefix;    /* of a group that was reached by a link; otherwise empty */
    const char *composite; /* the last group that was listed as one array */
    hid_t group;
    const char *name; /* of the link in hand */
    bool is_hard;
} listing;

static bool list_group(data_file *file, hid_t group, const char *prefix);

/* AnnData before 0.8 kept the names for obs/kind in obs/__categories/kind. */
static const char *old_categories(data_file *file, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *names =
        slash ? JP_TEXT(file, "%.*s/__categories%s", (int)(slash - path), path, slash) : NULL;
    hid_t root = ((const hdf5_file *)file->handle)->id;
    return names && H5Lexists(root, names, H5P_DEFAULT) > 0 ? names : NULL;
}

static void read_object(data_file *file, hid_t object, bool loads, jampa_array *array) {
    const hdf5_file *own = file->handle;
    *array = (jampa_array){.name = array->name};
    if (object < 0) {
        array->fault = UNREADABLE;
    } else if (H5Iget_type(object) == H5I_GROUP) {
        hdf5_read_composite(file, object, loads, array);
    } else if (own->is_matlab) {
        matlab_read_set(file, object, loads, false, array);
    } else {
        const char *categories =
            H5Aexists(object, "categories") > 0 ? old_categories(file, array->name) : NULL;
        hdf5_read_set(file, object, loads, array);
        array->is_text |= categories && !loads;
        if (categories && loads) {
            hdf5_name_codes(file, own->id, categories, array);
        }
    }
}

static void list_link(void *argument) {
    listing *list = argument;
    data_file *file = list->file;
    size_t length = list->composite ? strlen(list->composite) : 0;
    const char *path = JP_TEXT(file, "%s%s", list->prefix, list->name);
    if (*list->name == '#' || strstr(list->name, "__categories") ||
        (length && strncmp(path, list->composite, length) == 0 && path[length] == '/')) {
        return;
    }
    hid_t object = H5Oopen(list->group, list->name, H5P_DEFAULT);
    H5I_type_t kind = object < 0 ? H5I_DATASET : H5Iget_type(object);
    bool is_composite = kind == H5I_GROUP && hdf5_is_composite(object);
    list->composite = is_composite ? path : list->composite;
    if (is_composite ||
        (kind == H5I_DATASET && !hdf5_says(object, "NAME", "This is a netCDF dim"))) {
        read_object(file, object, false, file_add_array(file, path));
    } else if (kind == H5I_GROUP && !list->is_hard && !*list->prefix) {
        /* Links to groups are followed one deep, since they may form a loop. */
        (void)list_group(file, object, JP_TEXT(file, "%s/", path));
    }
    (void)H5Oclose(object);
}

/* A failure must not jump over HDF5's own frames. */
static herr_t visit_link(hid_t group, const char *name, const H5L_info_t *link, void *user) {
    listing *list = user;
    list->group = group;
    list->name = name;
    list->is_hard = link->type == H5L_TYPE_HARD;
    return (herr_t)jp_attempt(&list->file->scope, list_link, list);
}

static bool list_group(data_file *file, hid_t group, const char *prefix) {
    herr_t ending =
        H5Lvisit(group, H5_INDEX_NAME, H5_ITER_INC, visit_link, &(listing){file, prefix});
    jp_pass_on(&file->scope, ending > 0 ? (jampa_status)ending : JAMPA_OK);
    return ending == 0;
}

static void close_hdf5(void *own) {
    (void)H5Fclose(((hdf5_file *)own)->id);
}

static void open_file(data_file *file) {
    (void)H5dont_atexit(); /* its clean-up prints after a damaged file */
    (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hdf5_file *own = JP_TAKE(file, 1, hdf5_file);
    *own = (hdf5_file){H5Fopen(file->path, H5F_ACC_RDONLY, H5P_DEFAULT),
                       strncmp(file->bytes, "MATLAB", strlen("MATLAB")) == 0};
    file->handle = JP_HOLD(file, own, close_hdf5);
    file->source.is_expendable = true;
    if (own->id < 0 || !list_group(file, own->id, "")) {
        REFUSE(file, "the file is truncated, damaged, too new for this HDF5 library, or still "
                     "open for writing; close it, or save or copy it again");
    }
}

static void load_array(data_file *file, jampa_array *array) {
    hid_t object = H5Oopen(((const hdf5_file *)file->handle)->id, array->name, H5P_DEFAULT);
    read_object(file, object, true, array);
    (void)H5Oclose(object);
}

const file_format jampa_module_format = {open_file, load_array};
