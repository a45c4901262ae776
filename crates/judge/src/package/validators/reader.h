/* Reads the cases of an input, and proves each board legal. Both validators start from here. */

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PUZZLE, KNIGHT };

/* It defines PROBLEM, and the bounds MIN_SIDE, MAX_SIDE, MAX_CASES, MAX_ENEMIES, ALLOW_EVEN and ALLOW_UNREACHABLE. */
#include "casemill"

/* The exit statuses. Any but the first two is no verdict. */
enum { ACCEPTED = 42, REJECTED = 43, FAILED = 2 };

/* What a cell of a knight's board may be. */
enum { EMPTY = 0, ENEMY = 1, START = 3 };

#define MAX_CELLS 1000000000
#define MAX_NUMBER 1000000000000000000

typedef struct {
    FILE *file;
    /* Whether the spacing must be the statement's to the byte, and whether a line may then end in CRLF. */
    int is_strict, allows_crlf;
    /* The next byte, or EOF. */
    int next;
    /* The line of that byte, and the line of the latest number. */
    long long line, number_line;
    /* The cases so far, and those that a knight's first line promises. */
    long long cases, promised_cases;
} Reader;

typedef struct {
    int rows, cols;
    int *cells;
    /* The cell of the knight, or of the puzzle's blank. */
    int start;
    int enemies;
} Board;

/* Each validator defines how these two end its run. */
static void fail(const char *message);
static void refuse_input(const char *message);

static void refuse(const Reader *reader, const char *format, ...) {
    char message[200];
    int length = sprintf(message, "line %lld of the input: ", reader->number_line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, sizeof message - length, format, arguments);
    va_end(arguments);
    refuse_input(message);
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) fail("out of memory");
    return memory;
}

static int is_space(int byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

static int is_digit(int byte) { return byte >= '0' && byte <= '9'; }

static int read_byte(FILE *file) {
    int byte = getc(file);
    if (byte == EOF && ferror(file)) fail("a file cannot be read");
    return byte;
}

/* Reads the first byte of a file that follows its byte order mark, if it has one. Half a mark gives a byte that is
 * wrong wherever it stands. */
static int read_first_byte(FILE *file) {
    int byte = read_byte(file);
    if (byte == 0xEF && read_byte(file) == 0xBB && read_byte(file) == 0xBF) return read_byte(file);
    return byte;
}

static void advance(Reader *reader) {
    reader->line += reader->next == '\n';
    reader->next = read_byte(reader->file);
}

static void skip_space(Reader *reader) {
    while (is_space(reader->next)) advance(reader);
}

/* Reads a number and the `gap` after it, which is a space or a line feed. */
static long long read_number(Reader *reader, int gap) {
    long long number = 0;
    reader->number_line = reader->line;
    if (!is_digit(reader->next)) refuse(reader, "expected a number");
    for (int digits = 0; is_digit(reader->next); digits++) {
        if (reader->is_strict && digits > 0 && number == 0) refuse(reader, "a number has a leading zero");
        if (number >= MAX_NUMBER / 10) refuse(reader, "a number is too large");
        number = number * 10 + (reader->next - '0');
        advance(reader);
    }
    if (!reader->is_strict) {
        skip_space(reader);
        return number;
    }
    if (gap == '\n' && reader->allows_crlf && reader->next == '\r') advance(reader);
    if (reader->next != gap) refuse(reader, gap == ' ' ? "expected a space" : "expected a line feed");
    advance(reader);
    return number;
}

static void start_reading(Reader *reader) {
    reader->line = 1;
    reader->next = reader->is_strict ? read_byte(reader->file) : read_first_byte(reader->file);
    if (!reader->is_strict) skip_space(reader);
    if (PROBLEM == KNIGHT) reader->promised_cases = read_number(reader, '\n');
}

/* Reads the next case's header into `board`. Returns 0 if the input ends instead. */
static int read_header(Reader *reader, Board *board) {
    long long rows = 0, cols = 0;
    int is_end = PROBLEM == KNIGHT && reader->cases == reader->promised_cases;
    /* A puzzle's input that was typed by hand often lacks the closing `0 0`. */
    if (PROBLEM == PUZZLE && !reader->is_strict) is_end = reader->cases > 0 && reader->next == EOF;
    if (!is_end) {
        rows = read_number(reader, ' ');
        cols = read_number(reader, '\n');
        is_end = PROBLEM == PUZZLE && rows == 0 && cols == 0;
    }
    if (is_end) {
        if (reader->is_strict && reader->next != EOF) refuse(reader, "something follows the last case");
        return 0;
    }
    reader->cases++;
    if (rows == 0 || cols == 0 || rows > MAX_CELLS / cols)
        refuse(reader, "case %lld cannot be %lld x %lld", reader->cases, rows, cols);
    board->rows = (int)rows;
    board->cols = (int)cols;
    return 1;
}

/* Reads the board after a header. The caller frees its cells. */
static void read_cells(Reader *reader, Board *board) {
    int count = board->rows * board->cols;
    char *is_used = PROBLEM == PUZZLE ? allocate(count, 1) : NULL;
    board->cells = allocate(count, sizeof(int));
    board->start = -1;
    board->enemies = 0;
    for (int cell = 0, row_end = board->cols; cell < count; cell++) {
        if (cell == row_end) row_end += board->cols;
        long long value = read_number(reader, cell + 1 == row_end ? '\n' : ' ');
        if (PROBLEM == PUZZLE) {
            if (value >= count || is_used[value]++)
                refuse(reader, "in case %lld, tile %lld is too large or stands twice", reader->cases, value);
            if (value == 0) board->start = cell;
        } else if (value == ENEMY) {
            board->enemies++;
        } else if (value == START && board->start < 0) {
            board->start = cell;
        } else if (value != EMPTY) {
            refuse(reader, "in case %lld, %lld is not 0, 1 or the only 3", reader->cases, value);
        }
        board->cells[cell] = (int)value;
    }
    if (board->start < 0) refuse(reader, "case %lld has no knight", reader->cases);
    free(is_used);
}

/* The fewest moves of a knight from the cell `from` to each cell, or -1. The caller frees them. */
static int *knight_distances(const Board *board, int from) {
    static const int down[8] = {1, 2, 2, 1, -1, -2, -2, -1}, right[8] = {2, 1, -1, -2, -2, -1, 1, 2};
    int count = board->rows * board->cols, queued = 0;
    int *distance = allocate(count, sizeof(int)), *queue = allocate(count, sizeof(int));
    for (int cell = 0; cell < count; cell++) distance[cell] = -1;
    distance[from] = 0;
    queue[queued++] = from;
    for (int done = 0; done < queued; done++) {
        int cell = queue[done];
        for (int move = 0; move < 8; move++) {
            int row = cell / board->cols + down[move], col = cell % board->cols + right[move];
            if (row < 0 || row >= board->rows || col < 0 || col >= board->cols) continue;
            int target = row * board->cols + col;
            if (distance[target] >= 0) continue;
            distance[target] = distance[cell] + 1;
            queue[queued++] = target;
        }
    }
    free(queue);
    return distance;
}

static int reaches_every_enemy(const Board *board) {
    int *distance = knight_distances(board, board->start);
    int reached = 0;
    for (int cell = 0; cell < board->rows * board->cols; cell++)
        reached += board->cells[cell] == ENEMY && distance[cell] >= 0;
    free(distance);
    return reached == board->enemies;
}
