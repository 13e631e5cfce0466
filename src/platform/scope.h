/* Work that keeps all that it allocates or opens in one list, and so can fail from any depth: a
 * failure jumps back to jp_attempt(), and nothing in between has to check for it or to tidy up.
 * Only the thread that made the attempt may use the scope. */
#ifndef JP_SCOPE_H
#define JP_SCOPE_H

#include <jampa/common.h>
#include <setjmp.h>

#define JP_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))

typedef struct {
    jampa_call *call;    /* gets the message; may be null */
    const char *subject; /* null, or what the message starts with */
    struct jampa_holdings *holdings;
    jmp_buf *escape;
    jampa_status failure;
} jp_scope;

/* Attempts may nest, as they must where `work` would otherwise jump over a library's own frames. */
jampa_status jp_attempt(jp_scope *scope, void (*work)(void *), void *argument);

_Noreturn void jp_give_up(jp_scope *scope, jampa_status status, const char *format, ...)
    JP_PRINTF(3);

_Noreturn void jp_run_out(jp_scope *scope); /* of memory */

/* Gives up if a call has failed, and has left its own message. */
void jp_pass_on(jp_scope *scope, jampa_status status);

/* Releases them, the latest first. */
void jp_release_holdings(struct jampa_holdings *holdings);

/* Whether the machine has so much memory. A damaged header may ask for any amount. */
bool jp_could_hold(double bytes);

/* The `owner` in these points to a struct with a member `scope`. None of them returns null. */

/* Returns the thing, and calls `release` on it later. A null one means that memory has run out. */
#define JP_HOLD(owner, thing, release) jp_hold(&(owner)->scope, thing, release)
void *jp_hold(jp_scope *scope, void *thing, void (*release)(void *));

/* Releases it now. It may be null. */
#define JP_DROP(owner, thing) jp_drop(&(owner)->scope, (const void *)(thing))
void jp_drop(jp_scope *scope, const void *thing);

/* Zeroed memory. */
#define JP_TAKE(owner, count, type) ((type *)jp_take_zeros(&(owner)->scope, count, sizeof(type)))
void *jp_take_zeros(jp_scope *scope, size_t count, size_t size);

/* Resizes a block, which starts as null. What it gains is not zeroed. */
#define JP_GROW(owner, block, count)                                                               \
    ((block) = jp_resize(&(owner)->scope, (void *)(block), (double)(count) * sizeof *(block)))
void *jp_resize(jp_scope *scope, void *block, double bytes);

/* Adds an item to a list that starts as null, and doubles whenever its count is a power of two. */
#define JP_PUSH(owner, list, count, ...)                                                           \
    ((void)((count) & ((count)-1) || JP_GROW(owner, list, 2 * (count) + 1)),                       \
     (list)[count] = __VA_ARGS__, (count)++)

#define JP_TEXT(owner, ...) jp_text(&(owner)->scope, __VA_ARGS__)
char *jp_text(jp_scope *scope, const char *format, ...) JP_PRINTF(2);

/* A line for the user, which is built a clause at a time. */
typedef struct {
    char text[JAMPA_MESSAGE_SIZE];
} jp_line;

/* Adds a clause, after the separator if it is not the first. */
void jp_append(jp_line *line, const char *separator, const char *format, ...) JP_PRINTF(3);

#endif
