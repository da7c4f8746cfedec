#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace boardless {

/// Each format that a command writes to a path of the user's choice.
enum class OutputKind {
    Animation,
    Annotation,
    Callgrind,
    ChipTable,
    Coverage,
    Disassembly,
    FailurePage,
    Frames,
    JUnit,
    Picture,
    ProfilePage,
    Report,
    Scenario,
    Sound,
    Trace,
    Waveforms,
};

struct OutputFile {
    std::string option;          ///< What asks for it, such as "--report".
    std::filesystem::path path;  ///< Empty if it is not wanted.
    OutputKind kind;
};

/// Whether the file starts as an output of that kind does.
bool holds_output(const std::filesystem::path& path, OutputKind kind);

/// Throws InputError unless the path is free, or holds nothing or an earlier output of the same kind.
void check_replaceable(const OutputFile& output);

/// Calls every writer, so that an output that fails does not drop the others. Then throws one InputError for all.
void write_each(const std::vector<std::function<void()>>& writers);

/// Keeps the outputs of one command off its inputs, off each other and off files of other kinds, however their paths
/// are spelled. Name the inputs first.
class OutputGuard {
public:
    OutputGuard();

    /// The file need not exist. `role` ends the sentence "... would replace", as in "the baseline".
    void protect(const std::filesystem::path& input, const std::string& role = "a file that this command reads");
    /// Throws InputError if the output may not be written, or cannot be.
    void claim(const OutputFile& output);

private:
    std::map<std::string, std::string> roles_;  // By the file's identity.
    std::vector<OutputFile> claimed_;           // With real paths.
};

}  // namespace boardless
