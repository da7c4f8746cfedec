// `boardless debug` starts gdb on itself; the copy under gdb then makes the run.

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "sim/apps/cli/command.hpp"
#include "sim/apps/run/headless_run.hpp"
#include "sim/apps/window/run_playback.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/installation.hpp"

namespace boardless {
namespace {

constexpr const char* kUnderGdb = "BOARDLESS_UNDER_GDB";

std::vector<std::string> own_arguments() {
    std::istringstream words(read_file("/proc/self/cmdline"));
    std::vector<std::string> arguments;
    for (std::string word; std::getline(words, word, '\0');) {
        arguments.push_back(word);
    }
    arguments.front() = std::filesystem::read_symlink("/proc/self/exe").string();
    return arguments;
}

class DebugCommand : public Command {
public:
    Help help() const override {
        return {"debug",
                "Run firmware under gdb, stopped at the start of main",
                {"boardless debug my-project --headless --ex 'break DrawCell' --ex continue"}};
    }

    void declare(Flags& flags) override {
        flags.toggle("--headless", headless_, "No window; run at full speed");
        flags.values("--ex", "COMMAND", commands_, "A gdb command to run once the firmware has reached main");
        flags.toggle("--batch", batch_, "Leave gdb after those commands");
        options_.declare(flags);
    }

    int execute() override {
        if (std::getenv(kUnderGdb) == nullptr) {
            options_.check();
            start_gdb(file_of_main());
        }
        options_.probes = Probes::Debug;
        options_.rewinding_barred_by = "gdb";
        return headless_ ? run_headless(options_) : gui::run_in_window(options_, "held by gdb");
    }

private:
    /// Builds the firmware, so that its errors show before gdb starts.
    std::string file_of_main() const {
        const Project project = open_project(options_.project, Probes::Debug);
        if (!project.binary.empty()) {
            throw InputError(
                "gdb steps through firmware that is compiled from its sources, not a binary; name the sources");
        }
        const std::shared_ptr<const Engine> engine = make_engine(project);
        const Program& program = engine->program();
        const FunctionInfo& main = program.functions.at(program.find_functions("main").at(0));
        return std::filesystem::path(program.files[main.file]).filename();
    }

    [[noreturn]] void start_gdb(const std::string& main_file) const {
        std::vector<std::string> words{"gdb", "-quiet", "-x", share_folder() / "firmware.gdb"};
        if (batch_) {
            words.emplace_back("-batch");
        }
        // gdb has no way to quote these, and would read what follows them as an expression.
        if (main_file.find_first_of("\"\\\n") != std::string::npos) {
            throw InputError(main_file, 0,
                             "gdb cannot name a file with a quote, a backslash or a line break in its name; rename it");
        }
        // The simulator has a main of its own, so the firmware's is named with its file. Logging to nowhere drops gdb's
        // remark that it does not know the file yet.
        std::vector<std::string> commands{
            "set logging file /dev/null",
            "set logging redirect on",
            "with logging enabled on -- " + fmt::format("tbreak -source \"{}\" -function main", main_file),
            "set logging redirect off",
            "set logging file gdb.txt",
            "run"};
        commands.insert(commands.end(), commands_.begin(), commands_.end());
        for (const std::string& command : commands) {
            words.insert(words.end(), {"-ex", command});
        }
        words.emplace_back("--args");
        std::ranges::move(own_arguments(), std::back_inserter(words));

        std::vector<char*> pointers(words.size() + 1);
        std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
        setenv(kUnderGdb, "1", 1);
        execvp(pointers.front(), pointers.data());
        throw InputError(fmt::format("cannot run gdb: {}; install the package gdb", std::strerror(errno)));
    }

    RunOptions options_;
    std::vector<std::string> commands_;
    bool headless_ = false;
    bool batch_ = false;
};

}  // namespace

std::unique_ptr<Command> make_debug_command() {
    return std::make_unique<DebugCommand>();
}

}  // namespace boardless
