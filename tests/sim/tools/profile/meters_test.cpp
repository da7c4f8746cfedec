// The light observers, on a board in this process, as a scenario or the window uses them.

#include <gmock/gmock.h>

#include "sim/session/session.hpp"
#include "sim/tools/profile/frame_meter.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless::test {
namespace {

TEST(Meters, TimeWatchedCallsAndStackThemInEachFrame) {
    const Workspace folder;
    const auto source = folder.write("main.c", R"(
        #include <xc.h>
        #include <libpic30.h>
        #pragma config FWDTEN = OFF
        void __attribute__((interrupt, no_auto_psv)) _T1Interrupt(void) { _T1IF = 0; __delay32(300); }
        void inner(int n) { __delay32(1000); if (n > 0) { inner(n - 1); } }
        void outer(void) { __delay32(5000); inner(2); }
        int main(void) {
            PR1 = 2999; _T1IE = 1; T1CONbits.TON = 1;
            outer(); outer(); outer();
            return 0;
        })");
    Session session(open_project({.paths = {source}}, Probes::Calls));
    Board& board = session.board();
    FrameMeter meter(board, {.frame = PlacedName{"outer"}, .watch = {{"outer"}, {"inner"}}});
    std::vector<Frame> frames;
    const Subscription subscription = meter.on_frame([&](const Frame& frame) { frames.push_back(frame); });
    board.run_until(kSecond);

    const CallStats& outer = meter.calls().stats().at(0);
    const CallStats& inner = meter.calls().stats().at(1);
    EXPECT_EQ(outer.durations.count(), 3U);
    EXPECT_EQ(inner.durations.count(), 9U);
    EXPECT_EQ(outer.durations.min(), outer.durations.max());
    EXPECT_NEAR(outer.last, 8050, 50);
    EXPECT_NEAR(inner.durations.min(), 1015, 15);
    ASSERT_EQ(frames.size(), 2U);
    for (const Frame& frame : frames) {
        using testing::FieldsAre;
        EXPECT_THAT(frame.watched, testing::ElementsAre(FieldsAre(1, outer.last, outer.last - inner.last),
                                                        FieldsAre(3, inner.last, inner.last)));
        EXPECT_GT(frame.cost(), outer.last + 2 * 300);
    }
}

}  // namespace
}  // namespace boardless::test
