/* The input validator: `run [FLAG]... < INPUT`. It gives the verdicts of `casemill validate`, and takes its flags
 * for bounds. Any other flag is meant for another validator, and is ignored. */

#include "reader.h"

typedef struct {
    long long min_side, max_side, max_cases, max_enemies;
    int allow_even, allow_unreachable;
} Bounds;

static void fail(const char *message) {
    fprintf(stderr, "error: %s\n", message);
    exit(FAILED);
}

static void refuse_input(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(REJECTED);
}

/* Sets `bound` if `words` start with the flag `name`, as `--name N` or `--name=N`. */
static void read_bound(char **words, const char *name, long long *bound) {
    size_t length = strlen(name);
    if (strncmp(words[0], name, length) != 0) return;
    if (words[0][length] != '=' && words[0][length] != '\0') return;
    const char *value = words[0][length] == '=' ? words[0] + length + 1 : words[1];
    if (!value || !*value || value[strspn(value, "0123456789")] != '\0') fail("a bound must be a number");
    *bound = strtoll(value, NULL, 10);
}

static void check_header(const Reader *reader, const Board *board, const Bounds *bounds) {
    int rows = board->rows, cols = board->cols;
    if (reader->cases > bounds->max_cases) refuse(reader, "there may be at most %lld cases", bounds->max_cases);
    if (rows < bounds->min_side || cols < bounds->min_side || rows > bounds->max_side || cols > bounds->max_side)
        refuse(reader, "case %lld is %d x %d, but a side must be %lld to %lld", reader->cases, rows, cols,
               bounds->min_side, bounds->max_side);
    if (!bounds->allow_even && rows % 2 == 0 && cols % 2 == 0)
        refuse(reader, "case %lld is %d x %d, but one side must be odd", reader->cases, rows, cols);
}

static void check_enemies(const Reader *reader, const Board *board, const Bounds *bounds) {
    if (board->enemies > bounds->max_enemies)
        refuse(reader, "case %lld has %d enemies, but may have at most %lld", reader->cases, board->enemies,
               bounds->max_enemies);
    if (!bounds->allow_unreachable && !reaches_every_enemy(board))
        refuse(reader, "case %lld has an enemy that cannot be reached", reader->cases);
}

int main(int count, char **words) {
    Bounds bounds = {MIN_SIDE, MAX_SIDE, MAX_CASES, MAX_ENEMIES, ALLOW_EVEN, ALLOW_UNREACHABLE};
    Reader reader = {.file = stdin, .is_strict = 1};
    for (int i = 1; i < count; i++) {
        read_bound(words + i, "--min-side", &bounds.min_side);
        read_bound(words + i, "--max-side", &bounds.max_side);
        read_bound(words + i, "--max-cases", &bounds.max_cases);
        read_bound(words + i, "--max-enemies", &bounds.max_enemies);
        bounds.allow_even |= strcmp(words[i], "--allow-even") == 0;
        bounds.allow_unreachable |= strcmp(words[i], "--allow-unreachable") == 0;
        reader.allows_crlf |= strcmp(words[i], "--crlf") == 0;
    }

    Board board;
    start_reading(&reader);
    while (read_header(&reader, &board)) {
        check_header(&reader, &board, &bounds);
        read_cells(&reader, &board);
        if (PROBLEM == KNIGHT) check_enemies(&reader, &board, &bounds);
        free(board.cells);
    }
    return ACCEPTED;
}
