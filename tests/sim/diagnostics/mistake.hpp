#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "tests/harness/on_device.hpp"

namespace boardless::test {

/// One program in two forms: a line that starts with '-' is only in the wrong one, and with '+' only in the right one.
struct Mistake {
    std::string name;
    std::string code;
    std::string clue;  ///< A part of the message.
    std::string diff;  ///< The body of main, unless it has a main. The wrong line ends in "// here", if that matters.
    std::string parts = "[parts]\n";
    std::string device = "dsPIC33FJ256GP710";
    int level = 1;
};

inline std::string form_of(const std::string& diff, char sign) {
    std::istringstream lines(diff);
    std::string body;
    for (std::string line; std::getline(lines, line);) {
        const std::size_t first = line.find_first_not_of(' ');
        const char mark = first == std::string::npos ? ' ' : line[first];
        body += (mark != '-' && mark != '+' ? line : mark == sign ? line.substr(first + 1) : "") + "\n";
    }
    const auto unless_own = [&](const char* word, const char* text) {
        return body.find(word) == std::string::npos ? text : "";
    };
    return std::string(unless_own("#pragma config", "#include \"chip.h\"\n")) +
           unless_own("#define FCY", "#define FCY 3685000UL\n#include <libpic30.h>\n") + "#include <xc.h>\n" +
           unless_own("main(", "int main(void) {\n") + "#line 1\n" + body + unless_own("main(", "}");
}

inline void expect_caught_and_fixed(const Mistake& mistake) {
    const auto diagnostics_of = [&](char sign) {
        FirmwareRun run(form_of(mistake.diff, sign), on_device(mistake.device, mistake.parts, mistake.level));
        run.run(3 * kSecond).board().conclude();
        return run.diagnostics();
    };
    const std::size_t mark = mistake.diff.find("// here");
    const auto line = mark == std::string::npos ? 0 : std::ranges::count(mistake.diff.substr(0, mark), '\n') + 1;
    std::string seen;
    bool is_caught = false;
    for (const Diagnostic& found : diagnostics_of('-')) {
        const std::string code(name_of(found.code));
        seen += std::to_string(found.place.line) + ": " + found.message + " [" + code + "]\n";
        is_caught |= code == mistake.code && found.message.find(mistake.clue) != std::string::npos &&
                     (line == 0 || found.place.line == line);
    }
    EXPECT_TRUE(is_caught) << mistake.name << " gave:\n" << seen;
    for (const Diagnostic& found : diagnostics_of('+')) {
        ADD_FAILURE() << "the fix of " << mistake.name << " gave " << found.place.line << ": " << found.message;
    }
}

}  // namespace boardless::test
