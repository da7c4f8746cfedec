// `init` in a folder that has firmware already.

#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

class InitBesideFirmware : public ProbeWorkspace {
protected:
    InitBesideFirmware() {
        write("src/app.c", "#pragma config FWDTEN = OFF\nint mine = 7; int main(void) { for (;;) ++mine, --mine; }");
        write("Mine.X/nbproject/configurations.xml",
              "<configurationDescriptor><logicalFolder><itemPath>../src/app.c</itemPath></logicalFolder><confs>"
              "<conf name='default'/></confs></configurationDescriptor>");
    }
};

TEST_F(InitBesideFirmware, WritesNoDemo) {
    write("old/src/app.c", "");
    write("built/app.hex", "");
    for (const std::string folder : {"Mine.X", "src", ".", "old", "built", "missing/../src"}) {
        EXPECT_THAT(boardless({"init", folder}), Ends(2, "there is firmware here already")) << folder;
        EXPECT_FALSE(exists(folder + "/boardless.toml"));
    }
    EXPECT_THAT(boardless({"init", "old", "--ci"}), Ends(2, "write a boardless.toml"));
}

TEST_F(InitBesideFirmware, AddsOnlyWhatCiNeeds) {
    for (const std::string folder : {"Mine.X", "src"}) {
        ASSERT_THAT(boardless({"init", folder, "--ci"}), Ends(0, "boardless.yml"));
        EXPECT_FALSE(exists(folder + "/boardless.toml") || exists(folder + "/main.c"));
        EXPECT_THAT(boardless({"test", folder}), Ends(0, "1 passed"));
    }
    EXPECT_THAT(boardless({"run", "Mine.X", "--headless", "--for", "0s", "--print", "mine"}), Ends(0, "mine = "));
}

TEST_F(InitBesideFirmware, SaysWhereGitHubLooksForAWorkflow) {
    write(".git/HEAD", "");
    EXPECT_THAT(boardless({"init", "Mine.X", "--ci"}), Ends(0, "only from .github/workflows"));
}

}  // namespace
}  // namespace boardless::test
