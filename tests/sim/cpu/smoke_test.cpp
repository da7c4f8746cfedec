#include <gmock/gmock.h>

#include "tests/harness/firmware_run.hpp"

namespace boardless::test {
TEST(Smoke, Runs) {
    FirmwareRun run("int r; int f(int n){return n<2?n:f(n-1)+f(n-2);} int main(void){r=f(10);return 0;}",
                    {.probes = Probes::Calls});
    EXPECT_EQ(run.run().value("r"), 55);
    EXPECT_EQ(run.cost("f").calls, 177U);
}
}  // namespace boardless::test
