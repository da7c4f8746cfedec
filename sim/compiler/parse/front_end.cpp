#include "sim/compiler/parse/front_end.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "sim/compiler/parse/clang_flags.hpp"
#include "sim/compiler/parse/mends.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"
#include "sim/support/process.hpp"

namespace boardless::compiler {

namespace fs = std::filesystem;

namespace {

constexpr unsigned kMostProcesses = 8;
constexpr std::string_view kOtherChipMessage = "__bl_other_chip";

struct Unit {
    fs::path source;
    fs::path preamble;
    Mends mends;
    ProcessResult result;
    Messages messages;
    bool is_settled = false;
};

void compile(Unit& unit, std::vector<std::string> command) {
    write_file(unit.preamble, unit.mends.preamble());
    // __FILE__ is the bare name, so that the program does not depend on where it lies. -H lists the headers read.
    command.insert(command.end(), {"-include", unit.preamble.string(), "-H", "-o", "-", unit.source.string()});
    if (const std::string folder = unit.source.parent_path().string(); folder.find('=') == std::string::npos) {
        command.push_back(fmt::format("-fmacro-prefix-map={}/=", folder));
    }
    unit.result = run_process(command);
}

void compile_unsettled(std::vector<Unit>& units, const std::vector<std::string>& command) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t i = next++; i < units.size(); i = next++) {
            if (!units[i].is_settled) {
                compile(units[i], command);
            }
        }
    };
    std::vector<std::future<void>> workers(std::clamp(std::thread::hardware_concurrency(), 1U, kMostProcesses));
    std::ranges::generate(workers, [&] { return std::async(std::launch::async, work); });
    std::ranges::for_each(workers, &std::future<void>::get);
}

/// Catches the headers that only a macro names. Says whether one of them had to be rewritten.
bool add_headers_read(const Unit& unit, SourceTree& tree) {
    bool is_changed = false;
    for (const llvm::StringRef line : llvm::split(unit.result.errors, '\n')) {
        if (const llvm::StringRef name = line.ltrim('.'); line.starts_with(".") && name.starts_with(" /")) {
            std::error_code ignored;
            if (const fs::path file = fs::path(name.drop_front().str()).lexically_normal();
                fs::is_regular_file(file, ignored)) {
                is_changed |= tree.add(file);
            }
        }
    }
    return is_changed;
}

/// Takes our own names out of a message, and adds the remedy where one is known.
Message explained(Message message, const SdkLayout& sdk, const Device& device) {
    if (const std::size_t prefix = message.text.find(kEarlyCallPrefix); prefix != std::string::npos) {
        message.text.erase(prefix, kEarlyCallPrefix.size());
    }
    const std::string name = message.quoted_name();
    if (message.flag == "-Wimplicit-function-declaration") {
        message.text = fmt::format("'{}' is called before it is declared; include its header or declare it", name);
    } else if (message.text == kOtherChipMessage) {
        message.place = message.included_from;
        message.text = fmt::format("this header is for another chip; that of the {} is used instead", device.name);
    } else if (message.text.ends_with("file not found")) {
        message.text += to_lower(name) == "dsp.h" ? "; the DSP library is not supported"
                                                  : "; add its folder with -I or to the project's include folders";
    } else if (message.text.starts_with("use of unknown builtin")) {
        message.text = fmt::format("'{}' is not supported on the simulated {}", name, device.name);
    }
    std::erase_if(message.notes, [&](const Message& note) {
        return note.place.file.empty() || (sdk.holds(note.place.file) && note.text.starts_with("expanded from"));
    });
    return message;
}

/// Our macros are spelled differently from the vendor's, so repeating one of those is no mistake.
bool redefines_sdk_macro(const Message& message, const SdkLayout& sdk) {
    return message.flag == "-Wmacro-redefined" &&
           std::ranges::any_of(message.notes, [&](const Message& note) { return sdk.holds(note.place.file); });
}

void collect(Unit& unit, const Device& device, FrontEndResult& result, Messages& errors) {
    const SdkLayout sdk(device);
    const std::size_t known_errors = errors.size();
    for (Message& message : unit.messages) {
        if (message.text.starts_with(kConfigMessage)) {
            message.text.erase(0, kConfigMessage.size());
            result.config_pragmas.push_back(message);
        } else if (!redefines_sdk_macro(message, sdk)) {
            const bool is_error = message.severity == Message::Severity::Error;
            (is_error ? errors : result.warnings).push_back(explained(message, sdk, device));
        }
    }
    if (unit.result.exit_code != 0 && errors.size() == known_errors) {
        errors.push_back({Message::Severity::Error,
                          {unit.source},
                          fmt::format("clang stopped with status {} on this file", unit.result.exit_code)});
    }
    result.bitcode.push_back(std::move(unit.result.output));
}

}  // namespace

bool is_assembly_file(const fs::path& source) {
    const std::string extension = to_lower(source.extension().string());
    return extension == ".s" || extension == ".asm";
}

FrontEndResult run_front_end(const BuildRequest& request, const Device& device) {
    const SdkLayout sdk(device);
    const TemporaryFolder scratch;
    FrontEndResult result;
    for (const fs::directory_entry& entry : fs::directory_iterator(sdk.standard_headers / "boardless")) {
        result.inputs.insert(entry.path().string());
    }
    result.inputs.insert(sdk.flags.string());

    SourceTree tree(request, device, scratch.path(), result.inputs);
    std::vector<Unit> units;
    for (const fs::path& source : request.sources) {
        if (!is_assembly_file(source)) {
            units.push_back({source.lexically_normal(), scratch.path() / fmt::format("preamble{}.h", units.size())});
            tree.add(units.back().source);
        }
    }

    // Each round adds a mend that was not there, and a file has only so many, so this ends.
    while (!std::ranges::all_of(units, &Unit::is_settled)) {
        std::vector<std::string> command = clang_command(request, device);
        std::ranges::copy(tree.clang_flags(), std::back_inserter(command));
        compile_unsettled(units, command);
        const std::vector<std::string> flags_used = tree.clang_flags();
        bool found_headers = false;
        for (Unit& unit : units) {
            if (!unit.is_settled) {
                unit.messages = read_clang_messages(unit.result.errors);
                found_headers |= add_headers_read(unit, tree);
                const bool is_mended = unit.mends.learn_from(unit.messages, sdk, tree);
                const bool may_recover = unit.result.exit_code != 0 && tree.clang_flags() != flags_used;
                unit.is_settled = !found_headers && !is_mended && !may_recover;
            }
        }
    }

    Messages errors;
    for (Unit& unit : units) {
        collect(unit, device, result, errors);
    }
    if (!errors.empty()) {
        throw InputError::verbatim(print_errors(errors));
    }
    return result;
}

}  // namespace boardless::compiler
