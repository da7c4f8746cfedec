#include "sim/support/outputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <regex>
#include <set>

#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

struct Signature {
    const char* name;
    const char* pattern;  ///< Found near the start of each such file, of this release or an earlier one.
};

const Signature& signature_of(OutputKind kind) {
    using enum OutputKind;
    static const std::map<OutputKind, Signature> kSignatures{
        {Animation, {"a GIF", "^GIF8"}},
        {Annotation, {"annotated source", "^Cycles (are|model) "}},
        {Callgrind, {"a callgrind profile from boardless", "\ncreator: boardless"}},
        {ChipTable,
         {"a chip's table",
          "(^|\n)(fact\tvalue|word\taddress|region\tstart|pin\tfunctions|name\taddress|unit\tnumbers|irq\thandler)"}},
        {Coverage, {"an LCOV file", "^TN:\\s{1,2}SF:"}},
        {Disassembly, {"a disassembly", "^ {1,20}cycles {1,20}count  address"}},
        {FailurePage, {"a page of failures", "<title>\\d{1,9} of \\d{1,9} scenarios failed</title>"}},
        {Frames, {"a table of frames", "^frame,seconds,"}},
        {JUnit, {"a JUnit file from boardless", "<testsuites name=\"boardless\""}},
        {Picture, {"a PNG", "^\x89PNG"}},
        {ProfilePage, {"a profile's page", "<title>Profile of "}},
        {Report, {"a report", R"(^\{\s{0,9}"format": ?\d{1,9},\s{0,9}"engine":)"}},
        {Scenario, {"a scenario", "(^|\n|\xEF\xBB\xBF|[{,] ?)\"?steps\"? ?:"}},
        {Sound, {"a WAV file", "^RIFF[^]{4}WAVE"}},
        {Trace, {"a trace", R"(^\{"displayTimeUnit":"ns","traceEvents")"}},
        // The header of an FST file has the writer's name at byte 74.
        {Waveforms, {"waveforms from boardless", R"(^(\$version |\x00[^]{73})boardless)"}},
    };
    return kSignatures.at(kind);
}

/// The same for every name of one file, hard links included.
std::string identity_of(const fs::path& path) {
    const fs::path real = real_path(path);
    struct stat status{};
    return stat(real.c_str(), &status) == 0 ? fmt::format("{}:{}", status.st_dev, status.st_ino) : real.string();
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

[[noreturn]] void refuse(const OutputFile& output, const std::string& what) {
    throw InputError(output.path, 0, fmt::format("{} would replace {}; choose another path", output.option, what));
}

void check_picture_name(const OutputFile& output) {
    static const std::set<std::string> kOtherFormats{".bmp", ".gif", ".jpeg", ".jpg", ".pbm", ".ppm", ".svg", ".webp"};
    if (output.kind == OutputKind::Picture && kOtherFormats.contains(to_lower(output.path.extension().string()))) {
        throw InputError(output.path, 0, output.option + " writes a PNG file; end its name with .png");
    }
}

}  // namespace

bool holds_output(const fs::path& path, OutputKind kind) {
    constexpr std::size_t kBytesSearched = 16U << 10U;
    if (std::error_code ignored; is_stream(path) || !fs::is_regular_file(real_path(path), ignored)) {
        return false;
    }
    std::string start(kBytesSearched, '\0');
    start.resize(std::ifstream(real_path(path), std::ios::binary).read(start.data(), kBytesSearched).gcount());
    return std::regex_search(start, std::regex(signature_of(kind).pattern));
}

void check_replaceable(const OutputFile& output) {
    const fs::path real = real_path(output.path);
    std::error_code ignored;
    if (is_stream(output.path) || !fs::is_regular_file(real, ignored)) {
        return;
    }
    if (!fs::is_empty(real, ignored) && !holds_output(real, output.kind)) {
        refuse(output, fmt::format("this file, which is not {}", signature_of(output.kind).name));
    }
    // Renaming a new file onto it would succeed all the same.
    if (access(real.c_str(), W_OK) != 0) {
        refuse(output, "this file, which is read-only");
    }
}

void write_each(const std::vector<std::function<void()>>& writers) {
    std::string errors;
    for (const auto& write : writers) {
        try {
            write();
        } catch (const InputError& error) {
            errors += (errors.empty() ? "" : "\n") + std::string(error.what());
        }
    }
    if (!errors.empty()) {
        throw InputError::verbatim(errors);
    }
}

OutputGuard::OutputGuard() {
    protect("/dev/stdout", "the file that standard output goes to");
    protect("/dev/stderr", "the file that standard error goes to");
}

void OutputGuard::protect(const fs::path& input, const std::string& role) {
    if (!input.empty()) {
        roles_.try_emplace(identity_of(input), role);
    }
}

void OutputGuard::claim(const OutputFile& output) {
    // A pipe is not opened for a trial: that would block, or end its reader's input.
    if (output.path.empty() || is_stream(output.path)) {
        return;
    }
    check_picture_name(output);
    const fs::path real = real_path(output.path);
    if (const auto taken = roles_.find(identity_of(real)); taken != roles_.end()) {
        refuse(output, taken->second);
    }
    for (const OutputFile& other : claimed_) {
        if (lies_in(real, other.path)) {
            refuse(output, "what " + other.option + " writes");
        }
    }
    check_replaceable(output);
    const AtomicFile trial(output.path);
    protect(real, "what " + output.option + " writes");
    claimed_.push_back({output.option, real, output.kind});
}

}  // namespace boardless
