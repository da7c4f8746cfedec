#include <gmock/gmock.h>

#include <algorithm>
#include <span>

#include "tests/firmware/core/loaded_core.hpp"

namespace boardless::test {
namespace {

using testing::ElementsAre;

int leftmost(const Cells& cells) {
    return std::ranges::min(cells, {}, &Cell::second).second;
}

/// Completes the bottom two rows with an O.
void clear_two_rows(LoadedCore& core) {
    core.set_board(stack_of({"####..####", "####..####"}));
    core.tap(KEY_FIRE);
    core.wait(kWipeFrames);
}

class Game : public testing::TestWithParam<Engine> {};

TEST_P(Game, ShowsEachPieceAsTheNextOneFirst) {
    LoadedCore core(GetParam());
    core.wait(100);
    EXPECT_EQ(CORE(core, phase), PHASE_TITLE);
    core.start({7 + SHAPE_T, 65534, SHAPE_J});
    EXPECT_EQ(CORE(core, shape), SHAPE_T);
    EXPECT_EQ(CORE(core, next_shape), SHAPE_O);
    core.tap(KEY_FIRE);
    EXPECT_EQ(CORE(core, shape), SHAPE_O);
    EXPECT_EQ(CORE(core, next_shape), SHAPE_J);
}

TEST_P(Game, FallsByItselfAndFasterWhileDownIsHeld) {
    LoadedCore core(GetParam());
    core.start({SHAPE_O});
    core.wait(25);
    EXPECT_EQ(CORE(core, cur_line), 0);
    core.wait(1);  // The 28th frame of the game.
    EXPECT_EQ(CORE(core, cur_line), 1);
    EXPECT_EQ(CORE(core, score), 0);
    core.hold(KEY_DOWN, 9);
    EXPECT_EQ(CORE(core, cur_line), 6);
    EXPECT_EQ(CORE(core, score), 5);
}

TEST_P(Game, RepeatsAMoveAfterAFifthOfASecond) {
    LoadedCore core(GetParam());
    core.start({SHAPE_O});
    core.hold(KEY_LEFT, 12);
    EXPECT_EQ(leftmost(core.piece()), 3);
    core.hold(KEY_LEFT, 1);
    EXPECT_EQ(leftmost(core.piece()), 2);
    core.hold(KEY_LEFT, 3);
    EXPECT_EQ(leftmost(core.piece()), 1);
    core.hold(KEY_LEFT | KEY_RIGHT, 60);
    EXPECT_EQ(leftmost(core.piece()), 8);
}

TEST_P(Game, TakesABouncingContactAsOnePress) {
    LoadedCore core(GetParam());
    core.start({SHAPE_T});
    for (const int closed : {1, 0, 1, 1, 1, 0, 1, 0, 0}) {
        core.hold(closed * KEY_UP, 1);
    }
    EXPECT_EQ(CORE(core, pattern), 3);
}

TEST_P(Game, StartWithUpTurnsBackAndDoesNotPause) {
    LoadedCore core(GetParam());
    core.start({SHAPE_T});
    core.hold(KEY_START, 3);
    core.tap(KEY_START | KEY_UP);
    EXPECT_EQ(CORE(core, pattern), 1);
    EXPECT_EQ(CORE(core, phase), PHASE_FALLING);
}

TEST_P(Game, PauseStopsThePieceAndTheClock) {
    LoadedCore core(GetParam(), {.speed_by_time = true});
    core.start({SHAPE_T});
    const Cells before = core.piece();
    core.tap(KEY_START);
    core.hold(KEY_LEFT | KEY_DOWN | KEY_UP, 2000);
    core.wait(2);
    EXPECT_EQ(CORE(core, phase), PHASE_PAUSED);
    core.tap(KEY_START);
    EXPECT_EQ(CORE(core, phase), PHASE_FALLING);
    EXPECT_EQ(core.piece(), before);
    EXPECT_EQ(CORE(core, level), 1);
}

TEST_P(Game, LevelRisesEveryTenLinesAndMultipliesTheScore) {
    LoadedCore core(GetParam());
    core.start({SHAPE_O});
    for (int i = 0; i < 5; ++i) {
        EXPECT_EQ(CORE(core, level), 1);
        clear_two_rows(core);
    }
    EXPECT_EQ(CORE(core, level), 2);
    clear_two_rows(core);
    EXPECT_EQ(CORE(core, score), 6 * 36 + 5 * 100 + 200);
    core.wait(40 * 60);
    EXPECT_EQ(CORE(core, level), 2);
}

TEST_P(Game, LevelCanRiseEveryThirtySecondsInstead) {
    LoadedCore core(GetParam(), {.speed_by_time = true});
    core.start({SHAPE_O});
    core.wait(30 * 60 - 3);
    EXPECT_EQ(CORE(core, level), 1);
    core.wait(1);
    EXPECT_EQ(CORE(core, level), 2);
    for (int i = 0; i < 5; ++i) {
        clear_two_rows(core);
    }
    EXPECT_EQ(CORE(core, lines), 10);
    EXPECT_EQ(CORE(core, level), 2);
}

TEST_P(Game, CountersStopAtWhatTheScreenCanShow) {
    LoadedCore core(GetParam());
    core.start({SHAPE_O});
    CORE(core, score) = 999'990;
    CORE(core, lines) = 9'989;
    CORE(core, level) = 15;
    for (int i = 0; i < 6; ++i) {
        clear_two_rows(core);
    }
    EXPECT_EQ(CORE(core, score), 999'999);
    EXPECT_EQ(CORE(core, lines), 9'999);
    EXPECT_EQ(CORE(core, level), 15);
}

TEST_P(Game, EndsWhenAPieceCannotAppearAndKeepsTheBestScore) {
    LoadedCore core(GetParam());
    core.start({SHAPE_O});
    core.tap(KEY_FIRE, 9);
    EXPECT_EQ(CORE(core, phase), PHASE_FALLING);
    core.tap(KEY_FIRE, 5);  // The last four come too soon to start another game.
    EXPECT_EQ(CORE(core, phase), PHASE_OVER);
    core.wait(45);
    core.tap(KEY_FIRE);
    EXPECT_EQ(CORE(core, phase), PHASE_FALLING);
    EXPECT_EQ(core.board(), Cells{});
    EXPECT_EQ(CORE(core, score), 0);
    EXPECT_EQ(CORE(core, best_score), 2 * (18 + 16 + 14 + 12 + 10 + 8 + 6 + 4 + 2));
}

TEST_P(Game, RowsShowTheGhostAndTheWipeAndSayWhatChanged) {
    LoadedCore core(GetParam());
    core.start({SHAPE_O});
    core.set_board(stack_of({"####..####"}));
    const auto refresh = CORE(core, RefreshWellRow);
    WellRow top{}, bottom{};
    EXPECT_EQ(refresh(0, &top), 0b0000110000);
    EXPECT_EQ(top.falling, 0b0000110000);
    EXPECT_EQ(refresh(19, &bottom), 0b1111111111);
    EXPECT_EQ(bottom.ghost, 0b0000110000);
    EXPECT_EQ(refresh(19, &bottom), 0);

    core.tap(KEY_FIRE);
    EXPECT_EQ(refresh(19, &bottom), 0b0000110000);
    core.wait(1);
    EXPECT_EQ(refresh(19, &bottom), 0b0001001000);
    EXPECT_EQ(bottom.settled, 0b1110000111);
}

INSTANTIATE_TEST_SUITE_P(, Game, testing::Values(Engine::kBitmask, Engine::kArray),
                         [](const auto& test) { return name_of(test.param); });

TEST(BitmaskEngine, KeepsItsDocumentedWords) {
    LoadedCore core(Engine::kBitmask);
    const std::span temp_line(static_cast<unsigned short*>(core.address("temp_line")), 4);
    const std::span game_board(static_cast<unsigned short*>(core.address("game_board")), 21);
    const int& cur_col = *static_cast<int*>(core.address("cur_col"));

    core.start({SHAPE_T, SHAPE_I});
    EXPECT_EQ(cur_col, 9);
    EXPECT_THAT(temp_line, ElementsAre(0xE << 6, 0x4 << 6, 0, 0));
    core.tap(KEY_FIRE);
    EXPECT_THAT(game_board.last(4), ElementsAre(0xE007, 0xE387, 0xE107, 0xFFFF));
    core.tap(KEY_UP);
    core.tap(KEY_LEFT, 6);
    EXPECT_EQ(cur_col, 13);
    EXPECT_THAT(temp_line, testing::Each(0x1000));
}

TEST(Shapes, BoundsFitTheCells) {
    LoadedCore core(Engine::kArray);
    const auto bounds_of = [&](int which) { return CORE(core, BoundsOfMask)(CORE(core, SpawnMask)(which)); };
    EXPECT_THAT(bounds_of(SHAPE_I), testing::FieldsAre(2, 0, 1, 4));
    EXPECT_THAT(bounds_of(SHAPE_L), testing::FieldsAre(1, 0, 2, 3));
    EXPECT_THAT(CORE(core, BoundsOfMask)(0x00F0), testing::FieldsAre(0, 2, 4, 1));
}

}  // namespace
}  // namespace boardless::test
