/* Plain rows on several threads. A share counts only if those before it were plain to their ends,
 * since only then is it sure to start outside quotes. */
#include "plain_rows.h"

#include <jampa/threads.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    plain_run run;
    word_column words[WORD_COLUMNS];
    const char *start;
    bool done;
} share;

/* On a copy, since neighbouring shares lie in the same cache lines. */
static void read_share(int worker, void *shares) {
    share own = ((share *)shares)[worker];
    own.run.words = own.words;
    own.done = read_plain_rows(&own.run);
    ((share *)shares)[worker] = own;
}

/* A byte's worth at a time, which vectorises well. */
static size_t count_lines(const char *at, const char *end) {
    enum { STRETCH = 224 };
    size_t count = 0;
    for (; end - at >= STRETCH; at += STRETCH) {
        uint8_t found = 0;
        for (size_t i = 0; i < STRETCH; i++) {
            found += at[i] == '\n';
        }
        count += found;
    }
    for (; at < end; at++) {
        count += *at == '\n';
    }
    return count;
}

static void divide(plain_run rest, share *shares, int count) {
    const char *limit = rest.file->stream.buffer + rest.file->stream.end;
    for (int i = 0; i < count; i++) {
        const char *end = rest.at + (limit - rest.at) / (count - i);
        end = memchr(end, '\n', (size_t)(limit - end));
        end = end ? end + 1 : limit;
        size_t lines = count_lines(rest.at, end);
        shares[i] = (share){.run = rest, .start = rest.at};
        rest.at = end;
        rest.row += lines;
        rest.line += lines;
        shares[i].run.end_row = rest.row < rest.end_row ? rest.row : rest.end_row;
    }
}

static bool gather(plain_run *run, const share *part) {
    run->at = part->run.at;
    run->row = part->run.row;
    run->line = part->run.line;
    run->has_mark |= part->run.has_mark;
    bool done = part->done;
    for (size_t i = 0; done && i < WORD_COLUMNS; i++) {
        done = word_column_append(&run->words[i], &part->words[i]);
    }
    return done;
}

bool share_plain_rows(plain_run *run, int threads) {
    share *shares = calloc((size_t)threads, sizeof *shares);
    bool done = shares != NULL;
    if (done) {
        divide(*run, shares, threads);
        jampa_run_threads(threads, read_share, shares);
    }
    for (int i = 0; done && i < threads && shares[i].start == run->at; i++) {
        done = gather(run, &shares[i]);
    }
    for (int i = 0; shares && i < threads; i++) {
        for (size_t j = 0; j < WORD_COLUMNS; j++) {
            word_column_free(&shares[i].words[j]);
        }
    }
    free(shares);
    return done;
}
