// One suite on several projects.

#include <pugixml.hpp>

#include "tests/sim/tools/scenario/probe_workspace.hpp"

namespace boardless::test {
namespace {

using testing::HasSubstr;

class Projects : public ProbeWorkspace {
protected:
    void SetUp() override {
        for (const char* name : {"ann", "bob"}) {
            ASSERT_THAT(boardless({"init", name}), Ends(0, ""));
        }
        std::string source = read("bob/main.c");
        write("bob/main.c", source.replace(source.find("0x3C"), 4, "0x3D"));
        write("ann/save.test.yaml",
              "name: Saves\nproject: .\nsteps:\n- wait-call: Step\n- take-screenshot: {save-to: seen.png}\n"
              "- take-screenshot: seen.png\n");
    }
};

TEST_F(Projects, OneTakesThePlaceOfTheScenariosOwn) {
    EXPECT_THAT(boardless({"test", "ann", "--project", "bob"}), Ends(1, "1 passed, 1 failed"));
    EXPECT_NE(read("ann/seen.png"), read("ann/start.png"));
    EXPECT_THAT(read("ann/boardless-failures.html"),
                HasSubstr("boardless run --scenario ann/move.test.yaml bob --pause"));

    write("ann/a.hex", "");
    write("ann/binary.test.yaml", "binary: a.hex\nsteps: []");
    EXPECT_THAT(boardless({"test", "ann/binary.test.yaml", "--project", "bob"}),
                Ends(2, "'binary' would run in place"));
}

TEST_F(Projects, SeveralGiveATableAndOneThatIsBrokenStopsNoOther) {
    write("cy.c", "int main(void) { return missing; }");
    const ProcessResult result = boardless({"test", "ann", "--project", "ann", "--project", "cy.c", "--project", "bob",
                                            "--project", "./bob", "--junit", "junit.xml"});
    EXPECT_THAT(result, Ends(2,
                             "Project  1     2     Passed\n"
                             "ann      PASS  PASS  2 of 2\n"
                             "cy.c     ERROR ERROR 0 of 2\n"
                             "bob      FAIL  PASS  1 of 2\n\n"
                             "1  The joystick moves the face (ann/move.test.yaml)\n"
                             "2  Saves (ann/save.test.yaml)\n"));
    EXPECT_EQ(read("ann/seen.bob.png"), read("ann/start.bob.actual.png"));
    EXPECT_NE(read("ann/seen.bob.png"), read("ann/seen.ann.png"));

    pugi::xml_document junit;
    ASSERT_TRUE(junit.load_file(path("junit.xml").c_str()));
    EXPECT_EQ(junit.child("testsuites").attribute("tests").as_int(), 6);
    EXPECT_TRUE(junit.select_node("//testsuite[@name='bob'][@failures=1]/testcase[@classname='bob.ann.move']/failure"));
}

TEST_F(Projects, ThatDisagreeUpdateNothing) {
    const std::string start = read("ann/start.png");
    EXPECT_THAT(boardless({"test", "ann", "--update", "--project", "bob", "--project", "ann"}),
                Ends(1, "different pictures"));
    EXPECT_EQ(read("ann/start.png"), start);
}

}  // namespace
}  // namespace boardless::test
