// A Super Tic Tac Toe bot. It reads each turn on stdin and prints its move, in the riddles.io
// dialect. Write notes to System.err: System.out is for moves.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class Bot {
    static final Random RANDOM = new Random();
    static String me;       // "0" or "1"
    static String[] cells;  // 81, row by row: ".", "0" or "1"
    static String[] boards; // 9: "-1" where it may play now, "0" or "1" if won, else "."

    // Gives one of legal(), within timeLeftMs. Start improving the bot here.
    static int chooseMove(int timeLeftMs) {
        List<Integer> legal = legal();
        for (int move : legal) {
            if (winsBoard(move / 9, move % 9)) return move;
        }
        return legal.get(RANDOM.nextInt(legal.size()));
    }

    // Each is row * 9 + column.
    static List<Integer> legal() {
        List<Integer> moves = new ArrayList<>();
        for (int move = 0; move < 81; move++) {
            int board = move / 27 * 3 + move % 9 / 3;
            if (cells[move].equals(".") && boards[board].equals("-1")) moves.add(move);
        }
        return moves;
    }

    // Whether playing here makes three in a row on its small board.
    static boolean winsBoard(int row, int column) {
        return holdsLine(row, column, 0, 1)
            || holdsLine(row, column, 1, 0)
            || row % 3 == column % 3 && holdsLine(row, column, 1, 1)
            || row % 3 + column % 3 == 2 && holdsLine(row, column, 1, 2);
    }

    static boolean holdsLine(int row, int column, int down, int across) {
        for (int step = 1; step < 3; step++) {
            int r = row / 3 * 3 + (row + step * down) % 3;
            int c = column / 3 * 3 + (column + step * across) % 3;
            if (!cells[r * 9 + c].equals(me)) return false;
        }
        return true;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String last = line.substring(line.lastIndexOf(' ') + 1);
            if (line.startsWith("settings your_botid")) me = last;
            if (line.startsWith("update game field")) cells = last.split(",");
            if (line.startsWith("update game macroboard")) boards = last.split(",");
            if (line.startsWith("action move")) {
                int move = chooseMove(Integer.parseInt(last));
                System.out.println("place_move " + move % 9 + " " + move / 9); // column first
            }
        }
    }
}
