/* The output validator: `run INPUT ANSWER FEEDBACK_DIR [FLAG]... < OUTPUT`. It gives the verdicts of `casemill check`.
 * Like that, it solves the input and blames the jury for a wrong ANSWER. But it believes ANSWER about a board with
 * more than MAX_SOLVED_ENEMIES enemies. */

#include "reader.h"
#include "solver.h"

/* No right word is nearly this long. */
#define MAX_WORD 32

/* The contestant's output or the jury's answer. */
typedef struct {
    FILE *file;
    int next;
    int is_case_sensitive, is_space_sensitive;
    /* The latest word, with `?` for each byte that cannot be printed. It is empty at the end of the file. */
    char word[MAX_WORD + 1];
    /* The first difference from the right answers. It is empty while there is none. */
    char difference[200];
} Output;

static const char *feedback_folder;

static void write_feedback(const char *name, const char *message) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", feedback_folder, name);
    FILE *file = fopen(path, "w");
    if (!file || fprintf(file, "%s\n", message) < 0 || fclose(file) != 0) {
        perror(path);
        exit(FAILED);
    }
}

static void fail(const char *message) {
    fprintf(stderr, "error: %s\n", message);
    write_feedback("judgemessage.txt", message);
    write_feedback("judgeerror.txt", message);
    exit(FAILED);
}

static void refuse_input(const char *message) { fail(message); }

static void read_word(Output *output) {
    int length = 0;
    while (!output->is_space_sensitive && is_space(output->next)) output->next = read_byte(output->file);
    while (output->next != EOF && !is_space(output->next) && length < MAX_WORD) {
        output->word[length++] = output->next > ' ' && output->next <= '~' ? (char)output->next : '?';
        output->next = read_byte(output->file);
    }
    output->word[length] = '\0';
}

static int lowercase(int byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; }

static int word_is(const Output *output, const char *right) {
    if (output->is_case_sensitive) return strcmp(output->word, right) == 0;
    const char *word = output->word;
    while (*right && lowercase(*word) == lowercase(*right)) word++, right++;
    return *word == *right;
}

/* Reads a word, which must be `right`. A right output has the byte `gap` after it. */
static void expect(Output *output, long long case_number, const char *right, int gap) {
    if (*output->difference) return;
    read_word(output);
    if (!word_is(output, right)) {
        const char *found = *output->word ? output->word : output->next == EOF ? "the end" : "white space";
        sprintf(output->difference, "case %lld: expected %s, found %s", case_number, right, found);
    } else if (output->is_space_sensitive && output->next != gap) {
        sprintf(output->difference, "case %lld: the spacing after %s is not the statement's", case_number, right);
    } else {
        output->next = read_byte(output->file);
    }
}

static void expect_end(Output *output) {
    if (*output->difference) return;
    read_word(output);
    if (*output->word || output->next != EOF) strcpy(output->difference, "something follows the last answer");
}

static void compare_puzzle(const Board *board, long long case_number, Output *answer, Output *output) {
    const char *right = is_solvable(board) ? "YES" : "NO";
    expect(answer, case_number, right, '\n');
    expect(output, case_number, right, '\n');
}

static void compare_knight(const Board *board, long long case_number, Output *answer, Output *output) {
    char label[MAX_WORD + 1], right[MAX_WORD + 1];
    sprintf(label, "#%lld", case_number);
    expect(answer, case_number, "Case", ' ');
    expect(answer, case_number, label, '\n');
    if (board->enemies <= MAX_SOLVED_ENEMIES) {
        sprintf(right, "%d", fewest_moves(board));
        expect(answer, case_number, right, '\n');
    } else if (!*answer->difference) {
        read_word(answer);
        sprintf(right, "%ld", strtol(answer->word, NULL, 10));
        if (!word_is(answer, right)) sprintf(answer->difference, "case %lld: expected a number", case_number);
    }
    if (*answer->difference) return;
    expect(output, case_number, "Case", ' ');
    expect(output, case_number, label, '\n');
    expect(output, case_number, right, '\n');
}

int main(int count, char **words) {
    if (count < 4) {
        fprintf(stderr, "error: expected INPUT ANSWER FEEDBACK_DIR [FLAG]...\n");
        return FAILED;
    }
    feedback_folder = words[3];
    Reader input = {.file = fopen(words[1], "rb")};
    Output answer = {.file = fopen(words[2], "rb")}, output = {.file = stdin};
    if (!input.file) fail("the input cannot be opened");
    if (!answer.file) fail("the jury's answer cannot be opened");
    for (int i = 4; i < count; i++) {
        output.is_case_sensitive |= strcmp(words[i], "case_sensitive") == 0;
        output.is_space_sensitive |= strcmp(words[i], "space_change_sensitive") == 0;
    }

    Board board;
    start_reading(&input);
    answer.next = read_first_byte(answer.file);
    output.next = read_first_byte(output.file);
    while (read_header(&input, &board)) {
        read_cells(&input, &board);
        (PROBLEM == PUZZLE ? compare_puzzle : compare_knight)(&board, input.cases, &answer, &output);
        free(board.cells);
    }
    expect_end(&answer);
    expect_end(&output);

    if (*answer.difference) {
        char message[sizeof answer.difference + 32];
        sprintf(message, "the jury's answer is wrong: %s", answer.difference);
        fail(message);
    }
    write_feedback("judgemessage.txt", *output.difference ? output.difference : "all answers are right");
    return *output.difference ? REJECTED : ACCEPTED;
}
