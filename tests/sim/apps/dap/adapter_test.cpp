#include "tests/harness/dap_client.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless::test {
namespace {

class SmallProgram : public testing::Test {
protected:
    void SetUp() override {
        workspace.write("main.c", R"(#include <xc.h>
#include <stdio.h>
#pragma config FWDTEN = OFF
typedef struct Node { int value; struct Node* next; } Node;
Node tail = {-2, 0}, head = {1, &tail};
enum Mode { IDLE, BUSY = 5 } mode = BUSY;
unsigned char table[4] = {200, 100}; char name[8] = "abc";
volatile int ticks, total, divisor = 1; volatile char go;
void __attribute__((interrupt, no_auto_psv)) _T1Interrupt(void) { _T1IF = 0; ticks++; }
static int sum(Node* node) {
    int result = 0;
    for (; node; node = node->next) {
        result += node->value;
    }
    return result;
}
int main(void) {
    int rounds = 3;
    PR1 = 40; _T1IE = 1; T1CON = 0x8000;

    for (int i = 0; i < rounds; i++) {
        total += sum(&head);
        table[i + 2] = 1;
    }
    _T1IE = 0; U1BRG = 23; U1MODE = 0x8000; U1STA = 0x0400; printf("%d\n", total / divisor);
    while (!go) {}
    return 0;
})");
    }

    /// Runs to the first of those lines.
    json start(const std::vector<json>& breakpoints, const std::string& level = "-O0") {
        client.launch({{"project", "main.c"}, {"args", {"--headless", level}}});
        const json placed = set_lines(breakpoints);
        client.until_stop("configurationDone");
        return placed;
    }
    json set_lines(const std::vector<json>& breakpoints) {
        return client
            .ask("setBreakpoints", {{"source", {{"path", workspace.path("main.c")}}}, {"breakpoints", breakpoints}})
            .at("breakpoints");
    }
    std::vector<std::string> walk(const std::vector<std::string>& commands) {
        std::vector<std::string> places;
        for (const std::string& command : commands) {
            client.until_stop(command);
            places.push_back(client.place());
        }
        return places;
    }
    static json line(int number) { return {{"line", number}}; }

    Workspace workspace;
    DapClient client{workspace.path()};
};

TEST_F(SmallProgram, StepsEveryWayAndPassesOverHandlers) {
    const json placed = start({line(20), line(99)});
    EXPECT_EQ(placed.at(0).at("line"), 21);
    EXPECT_THAT(placed.at(0).at("message"), testing::HasSubstr("moved"));
    EXPECT_EQ(placed.at(1).at("verified"), false);
    set_lines({});
    EXPECT_THAT(walk({"next", "stepIn", "next", "next", "stepOut", "next", "next", "next", "next", "next"}),
                testing::ElementsAre("main:22", "sum:11", "sum:12", "sum:13", "main:22", "main:23", "main:24",
                                     "main:21", "main:22", "main:23"));
    EXPECT_EQ(client.value("total"), "-2");
    EXPECT_NE(client.value("ticks"), "0");
    EXPECT_THAT(walk({"stepBack", "stepBack", "stepBack", "stepBack"}),
                testing::ElementsAre("main:22", "main:21", "main:24", "main:23"));
    EXPECT_EQ(client.value("i"), "0");
    EXPECT_THAT(client.variables(client.scope("Time")).at("cycles since the last stop").at("value"),
                testing::StartsWith("-"));
    EXPECT_EQ(client.until_stop("reverseContinue").at("reason"), "entry");
    EXPECT_EQ(client.place(), "main:18");
}

TEST_F(SmallProgram, StopsNowhereWithoutDebugging) {
    client.launch(
        {{"project", "main.c"}, {"args", {"--headless", "--for", "20ms"}}, {"noDebug", true}, {"stopOnEntry", true}});
    set_lines({line(22)});
    client.ask("configurationDone");
    EXPECT_EQ(client.event("exited").at("exitCode"), 0);
}

TEST_F(SmallProgram, AConditionSeesEachPassOfItsLocals) {
    start({{{"line", 23}, {"condition", "i == 2"}}});
    EXPECT_EQ(client.value("i"), "2");
}

TEST_F(SmallProgram, TheExtensionFindsTheProgramWithoutThePath) {
    const ProcessResult result = run_process(
        {"sh", "-c", R"(PATH=/usr/bin:/bin "$0" </dev/null)", build_folder() / "share/boardless/vscode/adapter"},
        workspace.path());
    EXPECT_EQ(result.exit_code, 0) << result.errors;
}

TEST_F(SmallProgram, WorksOutExpressionsAsXc16Would) {
    start({{{"line", 13}, {"condition", "node->value < 0 && node->next->value"}}});
    EXPECT_THAT(client.output, testing::HasSubstr("cannot be worked out"));
    for (const auto& [expression, expected] :
         std::vector<std::pair<std::string, std::string>>{{"result", "1"},
                                                          {"*node", "{value: -2, next: 0x0000}"},
                                                          {"head.next->value * 3", "-6"},
                                                          {"node == &tail", "1"},
                                                          {"node->next && node->next->value", "0"},
                                                          {"table[0] + table[1]", "300"},
                                                          {"*(table + 1)", "100"},
                                                          {"&table[3] - table", "3"},
                                                          {"32767 + 1", "-32768"},
                                                          {"-1 < 1u", "0"},
                                                          {"40000", "40000"},
                                                          {"0xFFFF + 1", "0"},
                                                          {"1L << 20", "1048576"},
                                                          {"-7 / 2", "-3"},
                                                          {"-7 % 2", "-1"},
                                                          {"1 + 2 * 3 - 4 - 1", "2"},
                                                          {"(uint8_t)300", "44"},
                                                          {"((Node *)&tail)->value", "-2"},
                                                          {"sizeof(head) + sizeof node + sizeof(long)", "10"},
                                                          {"mode", "BUSY"},
                                                          {"mode == BUSY ? 1.5 * 2 : 0", "3"},
                                                          {"name", "\"abc\""},
                                                          {"name[1]", "98 'b'"},
                                                          {"PR1", "40"},
                                                          {"_TON", "1"}}) {
        EXPECT_EQ(client.value(expression), expected) << expression;
    }
    EXPECT_EQ(client.value("rounds", 1), "3");
    for (const auto& [expression, problem] :
         std::vector<std::pair<std::string, std::string>>{{"node->next->value", "null pointer"},
                                                          {"1 / 0", "zero"},
                                                          {"totl", "total"},
                                                          {"head.valeu", "value"},
                                                          {"1 +", "missing"},
                                                          {"total = 1", "=="},
                                                          {"sum(0)", "called"},
                                                          {"head + 1", "not one number"},
                                                          {"&result", "no address"},
                                                          {std::string(900, '('), "missing"}}) {
        EXPECT_THAT(client.attempt("evaluate", {{"expression", expression}, {"frameId", 1}}).at("message"),
                    testing::HasSubstr(problem))
            << expression;
    }
    const json table = client.ask("evaluate", {{"expression", "table"}});
    EXPECT_EQ(table.at("type"), "unsigned char [4]");
    EXPECT_EQ(client.ask("readMemory", {{"memoryReference", table.at("memoryReference")}, {"count", 2}}).at("data"),
              "yGQ=");
}

TEST_F(SmallProgram, WhatIsSetTakesEffectAndLastsThroughAStepBack) {
    start({line(19)});
    client.ask("setVariable", {{"variablesReference", client.scope("Locals")}, {"name", "rounds"}, {"value", "2"}});
    client.ask("setExpression", {{"expression", "head.next->value"}, {"value", "BUSY * 2"}});
    client.ask("setExpression", {{"expression", "go"}, {"value", "1"}});
    EXPECT_THAT(client.attempt("setExpression", {{"expression", "table[0]"}, {"value", "256"}}).at("message"),
                testing::HasSubstr("0 to 255"));
    walk({"next", "next", "stepBack"});
    client.ask("continue");
    EXPECT_EQ(client.event("exited").at("exitCode"), 0);
    EXPECT_THAT(client.output, testing::HasSubstr("22\n"));
}

TEST_F(SmallProgram, AScenariosPinIsSetOnlyAfterItsStep) {
    workspace.write("pin.c", R"(#include <xc.h>
#pragma config FWDTEN = OFF
volatile int seen;
int main(void) {
    seen = 1;
    while (!_RD12) {}
    seen = 2;
    for (;;) {}
})");
    workspace.write("pin.yaml", R"(steps:
  - set-pin: {pin: RD12, value: 0}
  - delay: 1ms
  - set-pin: {pin: RD12, value: 1}
  - delay: 1ms)");
    client.launch({{"project", "pin.c"}, {"args", {"--headless", "-O0", "--scenario", "pin.yaml"}}});
    client.ask("setBreakpoints",
               {{"source", {{"path", workspace.path("pin.c")}}}, {"breakpoints", {line(5), line(7)}}});
    std::vector<std::string> levels;
    for (const char* command : {"configurationDone", "continue", "reverseContinue", "continue"}) {
        client.until_stop(command);
        levels.push_back(client.place() + " " + client.value("PORTDbits.RD12"));
    }
    EXPECT_THAT(levels, testing::ElementsAre("main:5 0", "main:7 1", "main:5 0", "main:7 1"));
}

TEST_F(SmallProgram, StopsAtAWarningAndAtAnErrorAndGoesBackFromThere) {
    start({line(19)});
    set_lines({});
    client.ask("setExceptionBreakpoints", {{"filters", {"warning"}}});
    client.ask("setExpression", {{"expression", "divisor"}, {"value", "0"}});
    EXPECT_EQ(client.until_stop("continue").at("reason"), "exception");
    EXPECT_EQ(client.ask("exceptionInfo").at("exceptionId"), "out-of-bounds");
    EXPECT_EQ(client.place(), "main:23");
    EXPECT_EQ(client.value("i"), "2");
    EXPECT_THAT(client.until_stop("continue").at("text"), testing::HasSubstr("math-error"));
    EXPECT_EQ(client.value("rounds"), "3");
    EXPECT_THAT(client.until_stop("reverseContinue").at("text"), testing::HasSubstr("out-of-bounds"));
    EXPECT_EQ(client.value("i"), "2");
    client.until_stop("continue");
    client.ask("continue");
    EXPECT_EQ(client.event("exited").at("exitCode"), 1);
}

TEST_F(SmallProgram, AWaitCanBePausedAndLeft) {
    start({line(26)}, "-O1");
    set_lines({});
    client.ask("continue");
    EXPECT_EQ(client.until_stop("pause").at("reason"), "pause");
    EXPECT_EQ(client.place(), "main:26");
    client.until_stop("stepBack");
    client.ask("setExpression", {{"expression", "go"}, {"value", "1"}});
    client.ask("continue");
    client.event("terminated");
}

TEST_F(SmallProgram, ADataBreakpointNamesAHandlerAndARegistersWriter) {
    start({line(18)});
    for (const auto& [name, writer] : {std::pair("T1CONbits.TON", "main.c:19"), {"ticks", "main.c:9"}}) {
        client.ask("setDataBreakpoints",
                   {{"breakpoints", {{{"dataId", client.ask("dataBreakpointInfo", {{"name", name}}).at("dataId")}}}}});
        EXPECT_THAT(client.until_stop("continue").at("text"), testing::EndsWith(writer));
    }
}

TEST_F(SmallProgram, DataBreakpointsSeeEachChangeAndNoNeighbours) {
    workspace.write("main.c", R"(volatile struct { char watched, neighbour; long wide; } s; volatile int big[20];
int main(void) {
    for (int i = 0; i < 9; i++)
        s.neighbour++;
    s.watched = 1;
    s.watched = 0;
    s.neighbour = 0;
    s.wide = 0x10000;
    s.neighbour = 1;
    big[19] = 1;
    for (;;) {}
})");
    start({line(3)});
    set_lines({});
    const auto on = [&](const char* name) {
        return json{{"dataId", client.ask("dataBreakpointInfo", {{"name", name}}).at("dataId")}};
    };
    const auto next_change = [&] { return client.until_stop("continue").at("text").get<std::string>(); };
    client.ask("setDataBreakpoints", {{"breakpoints", json::array({on("s.watched"), on("s.wide")})}});
    EXPECT_EQ(next_change(), "s.watched changes from 0x0 to 0x1 at main.c:5");
    EXPECT_EQ(next_change(), "s.watched changes from 0x1 to 0x0 at main.c:6");
    EXPECT_EQ(next_change(), "s.wide changes from 0x0 to 0x10000 at main.c:8");
    client.ask("setDataBreakpoints", {{"breakpoints", json::array({on("big")})}});
    EXPECT_EQ(next_change(), "big changes at main.c:10");
}

TEST_F(SmallProgram, ADataBreakpointOnAnExpressionFollowsItsIndex) {
    start({line(19)});
    set_lines({});
    // `total` is 0, then -1 after the first round and -2 after the second.
    const json id = client.ask("dataBreakpointInfo", {{"name", "table[-total]"}}).at("dataId");
    client.ask("setDataBreakpoints", {{"breakpoints", {{{"dataId", id}}}}});
    EXPECT_THAT(client.until_stop("continue").at("text"),
                testing::HasSubstr("table[-total] changes from 0xC8 to 0x64"));
    EXPECT_THAT(client.until_stop("continue").at("text"), testing::HasSubstr("from 0x64 to 0x1 "));
    EXPECT_THAT(client.until_stop("reverseContinue").at("text"), testing::HasSubstr("from 0x64 to 0x1 "));
    EXPECT_EQ(client.attempt("setDataBreakpoints", {{"breakpoints", {{{"dataId", "/16/1 +"}}}}}).at("success"), false);
}

TEST_F(SmallProgram, BadInputGetsAnErrorAndTheAdapterGoesOn) {
    client.send_bytes("Length: 2\r\n\r\n{}");
    for (const std::string& body : std::vector<std::string>{"{\"seq\": 1", "[]", R"({"command": 7})",
                                                            std::string(5000, '[') + std::string(5000, ']')}) {
        client.send_body(body);
    }
    for (int count = 0; count < 5; ++count) {
        EXPECT_EQ(client.response().at("success"), false);
    }
    for (const char* command : {"dance", "next", "stackTrace", "setBreakpoints"}) {
        EXPECT_EQ(client.attempt(command).at("success"), false) << command;
    }
    EXPECT_THAT(client.attempt("launch", {{"project", "main.c"}, {"args", {"--fro", "1s"}}}).at("message"),
                testing::HasSubstr("--for"));
    workspace.write("broken.c", "int main(void) { oops }");
    EXPECT_THAT(client.attempt("launch", {{"project", "broken.c"}}).at("message"), testing::HasSubstr("broken.c:1"));
    start({line(18)});
    for (const char* command : {"scopes", "variables", "evaluate", "setVariable", "readMemory", "disassemble"}) {
        EXPECT_EQ(
            client.attempt(command, {{"frameId", 9}, {"variablesReference", 99}, {"expression", 1}}).at("success"),
            false)
            << command;
    }
    EXPECT_EQ(client.place(), "main:18");
}

TEST_F(SmallProgram, BreakpointsMayComeBeforeTheLaunch) {
    client.ask("initialize");
    client.event("initialized");
    EXPECT_EQ(set_lines({line(15)}).at(0).at("verified"), false);
    client.ask("configurationDone");
    client.ask("launch", {{"project", "main.c"}});
    EXPECT_EQ(client.event("breakpoint").at("breakpoint").at("verified"), true);
    client.event("stopped");
    EXPECT_EQ(client.place(), "sum:15");
}

TEST_F(SmallProgram, SigtermEndsASearchBackwardsAndTheRunWithIt) {
    workspace.write("main.c",
                    "#pragma config FWDTEN = OFF\nvolatile unsigned long n;\nint main(void) { for (;;)\n    ++n;\n}\n");
    client.launch({{"project", "main.c"}, {"args", {"--headless", "--report", "r.json"}}});
    client.ask("configurationDone");
    while (std::stoul(client.ask("evaluate", {{"expression", "n"}}).at("result").get<std::string>()) < 2'000'000) {
    }
    client.until_stop("pause");
    const std::string count = client.value("$cycles");
    set_lines({{{"line", 4}, {"condition", "n == 0xFFFFFFFF"}}});  // Each pass is looked at, which takes long.
    client.ask("reverseContinue", {{"threadId", 1}});
    EXPECT_TRUE(client.leaves_nothing(SIGTERM));
    EXPECT_NEAR(json::parse(workspace.read("r.json")).at("cycles").get<double>(), std::stod(count), 20);
}

TEST_F(SmallProgram, NoProcessOutlivesAKilledAdapter) {
    start({line(22)});
    walk({"continue", "stepBack"});
    EXPECT_TRUE(client.leaves_nothing(SIGKILL));
}

}  // namespace
}  // namespace boardless::test
