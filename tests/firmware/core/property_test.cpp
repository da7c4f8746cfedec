// Both engines against the model, on boards and moves from a seeded generator.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "tests/firmware/core/loaded_core.hpp"

namespace boardless::test {
namespace {

class Property : public testing::TestWithParam<Engine> {
protected:
    int below(int limit) { return static_cast<int>(random_() % limit); }

    /// A stack whose rows range from sparse to full. It leaves room for a piece to appear.
    Cells random_board() {
        Cells board;
        for (int row = 4 + below(17); row < BOARD_HEIGHT; ++row) {
            const int tenths = std::array{1, 3, 8, 10}[below(4)];
            for (int column = 0; column < BOARD_WIDTH; ++column) {
                if (below(10) < tenths) {
                    board.insert({row, column});
                }
            }
        }
        return board;
    }

    /// Makes a move in the engine, to be undone by the opposite one.
    static void apply(LoadedCore& core, int turn, int columns, int rows) {
        if (turn != 0) {
            CORE(core, RotatePiece)(turn);
        }
        CORE(core, MovePiece)(columns);
        CORE(core, cur_line) += rows;
    }

    /// Taps eight keys, which is over before gravity acts.
    void steer(LoadedCore& core, ModelPiece& piece, const Cells& board, Rules rules) {
        const int side = below(2) == 0 ? -1 : 1;
        for (int tap = 0; tap < 8; ++tap) {
            const int choice = below(8);
            if (choice < 3) {
                core.tap(choice == 0 ? KEY_TURN_BACK : KEY_UP);
                piece = after_turn(piece, board, choice == 0, rules);
            } else {
                core.tap(side < 0 ? KEY_LEFT : KEY_RIGHT);
                piece = collides(piece.moved(0, side), board) ? piece : piece.moved(0, side);
            }
            ASSERT_EQ(core.piece(), piece.cells());
        }
    }

    /// Fills in, but for a shaft above it, some of the rows in which a piece has landed.
    void fill_around(const Cells& landed, Cells& board) {
        for (const auto& [row, unused] : landed) {
            const bool fill = row >= 4 && below(3) > 0;
            for (int column = 0; fill && column < BOARD_WIDTH; ++column) {
                if (std::ranges::none_of(landed,
                                         [&, row = row](Cell c) { return c.second == column && c.first >= row; })) {
                    board.insert({row, column});
                }
            }
        }
    }

private:
    std::mt19937 random_{1984};
};

TEST_P(Property, CollidesAndClearsLikeTheModel) {
    LoadedCore core(GetParam());
    int collisions = 0;
    int cleared = 0;
    for (int trial = 0; trial < 300; ++trial) {
        SCOPED_TRACE(trial);
        Cells board = random_board();
        const int number = below(65536);
        ModelPiece piece{GetParam(), number % 7};
        core.set_board(board);
        core.feed({static_cast<unsigned>(number)});
        CORE(core, NewTetriminos)();
        CORE(core, NewTetriminos)();

        const int drift = below(3) - 1;
        for (int move = 0; move < 60; ++move) {
            const int rows = below(3) == 0 ? 1 : 0;
            const int turn = rows != 0 ? 0 : below(3) - 1;
            const int columns = rows != 0 ? 0 : std::clamp(below(5) - 2 + drift, -2, 2);
            const ModelPiece tried = piece.turned(turn).moved(rows, columns);
            apply(core, turn, columns, rows);
            ASSERT_EQ(CORE(core, Collision)(), collides(tried, board) ? -1 : 0);
            if (collides(tried, board)) {
                ++collisions;
                apply(core, -turn, -columns, -rows);
            } else {
                piece = tried;
            }
            ASSERT_EQ(core.piece(), piece.cells());
        }

        CORE(core, LockPiece)();
        board.merge(piece.cells());
        const int full_rows = remove_full_rows(board);
        ASSERT_EQ(CORE(core, ClearLines)(), full_rows);
        ASSERT_EQ(core.board(), board);
        cleared += full_rows;
    }
    EXPECT_GT(collisions, 3000) << "the generator no longer tests much";
    EXPECT_GT(cleared, 300) << "the generator no longer tests much";
}

TEST_P(Property, PlaysLikeTheModelUnderEveryChoiceOfRules) {
    std::set<int> sizes_cleared;
    for (int choice = 0; choice < 8; ++choice) {
        const Rules rules{(choice & 1) != 0, (choice & 2) != 0, (choice & 4) != 0};
        LoadedCore core(GetParam(), rules);
        for (int trial = 0; trial < 80; ++trial) {
            SCOPED_TRACE(testing::Message() << "rules " << choice << ", trial " << trial);
            Cells board = random_board();
            remove_full_rows(board);
            board.insert({below(4), std::array{0, 1, 2, 7, 8, 9}[below(6)]});  // Something to kick against.
            ModelPiece piece{GetParam(), below(7)};
            core.start({static_cast<unsigned>(piece.shape)});
            core.set_board(board);
            ASSERT_NO_FATAL_FAILURE(steer(core, piece, board, rules));

            fill_around(dropped(piece, board).cells(), board);
            core.set_board(board);
            piece = dropped(piece, board);
            board.merge(piece.cells());
            const int full_rows = remove_full_rows(board);
            core.tap(KEY_FIRE);
            core.wait(kWipeFrames);
            ASSERT_EQ(core.board(), board);
            ASSERT_EQ(CORE(core, lines), full_rows);
            ASSERT_EQ(CORE(core, score), (2 * piece.down + std::array{0, 40, 100, 300, 1200}.at(full_rows)));
            ASSERT_EQ(CORE(core, phase) == PHASE_OVER, collides({GetParam(), piece.shape}, board));
            sizes_cleared.insert(full_rows);
        }
    }
    EXPECT_EQ(sizes_cleared, (std::set{0, 1, 2, 3, 4}));
}

INSTANTIATE_TEST_SUITE_P(, Property, testing::Values(Engine::kBitmask, Engine::kArray),
                         [](const auto& test) { return name_of(test.param); });

}  // namespace
}  // namespace boardless::test
