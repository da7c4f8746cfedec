#include "sim/apps/window/play/inspector.hpp"

#include <gmock/gmock.h>

#include "tests/harness/firmware_run.hpp"

namespace boardless::gui {
namespace {

TEST(Inspector, FollowsTheExpressionsThatWereChosen) {
    test::FirmwareRun firmware(R"(#include <libpic30.h>
        struct P { int x; } p = {7}, *volatile q;
        int main(void) { __delay32(8000); q = &p; return 0; })");
    const InspectorChoices choices{.chosen = {"q->x + 1"}, .unfolded = {"q"}};
    Inspector inspector(firmware.session());
    const auto rows_after = [&](Time duration) {
        firmware.run(duration);
        std::vector<std::string> rows;
        for (const InspectorRow& row : inspector.list(choices)) {
            rows.push_back(row.name + " = " + (row.value.empty() ? row.remark : row.value));
        }
        return rows;
    };
    EXPECT_THAT(rows_after(kMillisecond),
                testing::ElementsAre("q->x + 1 = 'q' is a null pointer", "p = {x: 7}", "q = 0x0000"));
    EXPECT_THAT(rows_after(kSecond),
                testing::ElementsAre("q->x + 1 = 8", "p = {x: 7}", testing::StartsWith("q = 0x08"), "x = 7"));
}

}  // namespace
}  // namespace boardless::gui
