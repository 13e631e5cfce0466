/* The tables and figures that `jampa paper` writes. Both lists end with {0}. */
#ifndef CLI_PAPER_OUTPUTS_H
#define CLI_PAPER_OUTPUTS_H

#include "frame/command.h"
#include "paper/results.h"

typedef struct {
    const char *file;
    const column *columns;
    void (*fill)(table *rows, const paper_results *results);
} paper_table;

typedef struct {
    const char *name; /* the file's, without an ending */
    void (*draw)(figure *plot, const paper_results *results);
} paper_figure;

/* The first is Table 2. */
extern const paper_table paper_tables[];
extern const paper_figure paper_figures[];

#endif
