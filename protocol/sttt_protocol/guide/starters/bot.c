/* A Super Tic Tac Toe bot. It reads each turn on stdin and prints its move, in the riddles.io
   dialect. Write notes to stderr: stdout is for moves. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char me;          /* '0' or '1' */
static char cells[9][9]; /* by row and column: '.', '0' or '1' */
static char boards[9];   /* '-' where it may play now, '0' or '1' if won, else '.' */

static int is_legal(int row, int column) {
    return cells[row][column] == '.' && boards[row / 3 * 3 + column / 3] == '-';
}

/* Whether playing here makes three in a row on its small board. */
static int wins_board(int row, int column) {
    int top = row - row % 3, left = column - column % 3;
    int across = 0, down = 0, falling = 0, rising = 0;
    for (int i = 0; i < 3; i++) {
        across += cells[row][left + i] == me;
        down += cells[top + i][column] == me;
        falling += row % 3 == column % 3 && cells[top + i][left + i] == me;
        rising += row % 3 + column % 3 == 2 && cells[top + i][left + 2 - i] == me;
    }
    return across == 2 || down == 2 || falling == 2 || rising == 2;
}

/* Gives row * 9 + column, within time_left_ms. Start improving the bot here. */
static int choose_move(int time_left_ms) {
    int best = 0, best_score = -1;
    (void)time_left_ms;
    for (int row = 0; row < 9; row++) {
        for (int column = 0; column < 9; column++) {
            int score = 1000 * wins_board(row, column) + rand() % 1000;
            if (is_legal(row, column) && score > best_score) {
                best = row * 9 + column;
                best_score = score;
            }
        }
    }
    return best;
}

/* Keeps the first character of each item in a list such as "-1,.,0". */
static void read_list(char *list, char *into) {
    for (char *item = strtok(list, ","); item; item = strtok(NULL, ",")) *into++ = *item;
}

int main(void) {
    char line[512], list[512];
    int time_left_ms;
    while (fgets(line, sizeof line, stdin)) {
        sscanf(line, "settings your_botid %c", &me);
        if (sscanf(line, "update game field %s", list) == 1) read_list(list, (char *)cells);
        if (sscanf(line, "update game macroboard %s", list) == 1) read_list(list, boards);
        if (sscanf(line, "action move %d", &time_left_ms) == 1) {
            int move = choose_move(time_left_ms);
            printf("place_move %d %d\n", move % 9, move / 9); /* the column comes first */
            fflush(stdout);
        }
    }
    return 0;
}
