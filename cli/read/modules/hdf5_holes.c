/* HDF5 fills in whatever was declared and never written, by default with zeros. */
#include "hdf5_objects.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST = 8 };

static const char UNWRITTEN[] = "is truncated, or was never written in whole; save it again";
static const char UNMAPPED[] =
    "is virtual, and a file or an array that it draws on is missing or does not cover it";

/* NaN if a chunk is larger than the data set can ever be. HDF5 writes no such chunk, and version
 * 1.10 crashes on reading one. */
static double count_chunks(hid_t space, hid_t properties) {
    hsize_t sizes[H5S_MAX_RANK], limits[H5S_MAX_RANK], chunk[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(space, sizes, limits);
    double count = H5Pget_chunk(properties, H5S_MAX_RANK, chunk) == rank ? 1 : NAN;
    for (int i = 0; count > 0 && i < rank; i++) {
        count *= chunk[i] > limits[i] ? NAN : ceil((double)sizes[i] / (double)chunk[i]);
    }
    return count;
}

/* HDF5 looks beside the virtual file, and then from the working directory. */
static hid_t open_source_file(hid_t set, const char *name) {
    if (strcmp(name, ".") == 0) {
        return H5Iget_file_id(set);
    }
    char own[PATH_MAX] = "", path[2 * PATH_MAX];
    (void)H5Fget_name(set, own, sizeof own);
    const char *slash = strrchr(own, '/'), *last = strrchr(name, '/');
    hid_t file = *name == '/' ? H5Fopen(name, H5F_ACC_RDONLY, H5P_DEFAULT) : -1;
    name = *name == '/' ? last + 1 : name;
    (void)snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash - own + 1) : 0, own, name);
    file = file >= 0 ? file : H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    return file >= 0 ? file : H5Fopen(name, H5F_ACC_RDONLY, H5P_DEFAULT);
}

static bool has_every_source(hid_t set, hid_t space, hid_t properties, int depth) {
    size_t count = 0;
    double covered = 0;
    bool has_all = depth < DEEPEST && H5Pget_virtual_count(properties, &count) >= 0;
    for (size_t i = 0; has_all && i < count; i++) {
        char name[PATH_MAX] = "", member[PATH_MAX] = "";
        (void)H5Pget_virtual_filename(properties, i, name, sizeof name);
        (void)H5Pget_virtual_dsetname(properties, i, member, sizeof member);
        hid_t file = open_source_file(set, name), source = H5Dopen2(file, member, H5P_DEFAULT);
        hid_t part = H5Pget_virtual_vspace(properties, i), whole = H5Dget_space(source);
        hssize_t mapped = H5Sget_select_npoints(part);
        has_all = source >= 0 && H5Sget_simple_extent_npoints(whole) >= mapped &&
                  !hdf5_find_holes(source, depth + 1);
        covered += (double)mapped;
        (void)H5Sclose(whole);
        (void)H5Sclose(part);
        (void)H5Dclose(source);
        (void)H5Fclose(file);
    }
    return has_all && covered >= (double)H5Sget_simple_extent_npoints(space);
}

/* Holes that read as NaN, or as the stated fill value, are just missing values. */
static bool shows_holes(hid_t set, hid_t properties) {
    double fill = 0, stated = NAN;
    H5D_fill_time_t time;
    (void)hdf5_numbers(set, "_FillValue", &stated, 1);
    return H5Pget_fill_time(properties, &time) >= 0 && time != H5D_FILL_TIME_NEVER &&
           hdf5_fill_value(properties, &fill) && (isnan(fill) || fill == stated);
}

const char *hdf5_find_holes(hid_t set, int depth) {
    hid_t properties = H5Dget_create_plist(set), space = H5Dget_space(set);
    H5D_layout_t layout = H5Pget_layout(properties);
    const char *fault = NULL;
    if (layout == H5D_VIRTUAL) {
        fault = has_every_source(set, space, properties, depth) ? NULL : UNMAPPED;
    } else if (layout == H5D_CHUNKED) {
        hsize_t written = 0;
        double needed = count_chunks(space, properties);
        if (isnan(needed) || H5Dget_num_chunks(set, space, &written) < 0) {
            fault = UNREADABLE;
        } else if ((double)written < needed &&
                   (depth || !H5Dget_storage_size(set) || !shows_holes(set, properties))) {
            fault = UNWRITTEN;
        }
    } else if ((double)H5Dget_storage_size(set) < (double)H5Sget_simple_extent_npoints(space)) {
        fault = UNWRITTEN;
    }
    (void)H5Sclose(space);
    (void)H5Pclose(properties);
    return fault;
}
