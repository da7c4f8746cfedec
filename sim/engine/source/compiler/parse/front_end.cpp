#include "sim/engine/source/compiler/parse/front_end.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

#include <algorithm>

#include <fmt/format.h>
#include "sim/engine/source/compiler/parse/clang_flags.hpp"
#include "sim/engine/source/compiler/parse/explanations.hpp"
#include "sim/engine/source/compiler/parse/workarounds.hpp"
#include "sim/engine/source/compiler/workers.hpp"
#include "sim/support/cache/digest.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"
#include "sim/support/process.hpp"

namespace boardless::compiler {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kLargestBatch = 10;

/// Files that one clang process compiles, each on its own. Starting clang takes longer than compiling a typical file.
struct Batch {
    std::vector<fs::path> sources;
    Workarounds workarounds;  ///< Only a batch of one file has any.
    ProcessResult result;
    Messages messages;
    bool is_settled = false;
};

void add_batches(std::vector<Batch>& batches, const std::vector<fs::path>& sources, std::size_t size) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
        (i % size == 0 ? batches.emplace_back() : batches.back()).sources.push_back(sources[i]);
    }
}

void run_clang(Batch& batch, std::vector<std::string> command, const fs::path& preamble) {
    write_file(preamble, batch.workarounds.preamble());
    // -H lists the headers that are read.
    command.insert(command.end(), {"-include", preamble.string(), "-H", "-o", "-"});
    // The driver would start a process for each file, so all but the last go straight to the front end.
    for (const fs::path& source : batch.sources) {
        if (&source != &batch.sources.back()) {
            command.emplace_back("-Xclang");
        }
        command.push_back(source.string());
    }
    batch.result = run_process(command);
}

std::vector<std::string> headers_read(const Batch& batch) {
    std::set<std::string> headers;
    for (const llvm::StringRef line : llvm::split(batch.result.errors, '\n')) {
        if (const llvm::StringRef name = line.ltrim('.'); line.starts_with(".") && name.starts_with(" /")) {
            headers.insert(fs::path(name.drop_front().str()).lexically_normal());
        }
    }
    return {headers.begin(), headers.end()};
}

/// Cuts bitcode files that were written one after another. Each is a magic word and then blocks, which give their size.
void split_bitcode(llvm::StringRef rest, std::vector<std::string>& files) {
    constexpr llvm::StringLiteral kMagic = "BC\xC0\xDE";
    constexpr std::size_t kWord = 4;
    while (rest.starts_with(kMagic)) {
        std::size_t size = kWord;
        while (size + 2 * kWord <= rest.size() && !rest.substr(size).starts_with(kMagic)) {
            size += kWord * (2 + std::size_t{llvm::support::endian::read32le(rest.data() + size + kWord)});
        }
        files.push_back(rest.take_front(size).str());
        rest = rest.substr(size);
    }
}

/// Catches the headers that only a macro names. Says whether one of them had to be rewritten.
bool add_headers_read(const Batch& batch, SourceTree& tree) {
    bool is_changed = false;
    for (const std::string& header : headers_read(batch)) {
        if (std::error_code ignored; fs::is_regular_file(header, ignored)) {
            is_changed |= tree.add(header);
        }
    }
    return is_changed;
}

/// Settles each batch that another try would not change. One of several files that needs a workaround is taken apart.
std::vector<Batch> review(std::vector<Batch> batches, const SdkLayout& sdk, SourceTree& tree) {
    const std::vector<std::string> flags_used = tree.clang_flags();
    std::vector<Batch> reviewed;
    bool has_new_headers = false;
    for (Batch& batch : batches) {
        if (!batch.is_settled) {
            has_new_headers |= add_headers_read(batch, tree);
            const bool has_new_workaround = batch.workarounds.learn_from(batch.messages, sdk, tree);
            const bool has_failed = batch.result.exit_code != 0;
            const bool is_unexplained = has_failed && std::ranges::none_of(batch.messages, &Message::is_error);
            if (batch.sources.size() > 1 && (has_new_workaround || is_unexplained)) {
                add_batches(reviewed, batch.sources, 1);
                continue;
            }
            batch.is_settled =
                !has_new_headers && !has_new_workaround && !(has_failed && tree.clang_flags() != flags_used);
        }
        reviewed.push_back(std::move(batch));
    }
    return reviewed;
}

void collect(const Batch& batch, const Device& device, FrontEndResult& result, Messages& errors) {
    for (Message message : batch.messages) {
        if (message.text.starts_with(kConfigMessage)) {
            message.text.erase(0, kConfigMessage.size());
            result.config_pragmas.push_back(message);
        } else {
            add_for_user(message, device, message.is_error() ? errors : result.warnings);
        }
    }
    if (batch.result.exit_code != 0 && errors.empty()) {
        errors.push_back({Message::Severity::Error,
                          {batch.sources.front()},
                          fmt::format("clang stopped with status {} on this file", batch.result.exit_code)});
    }
    split_bitcode(batch.result.output, result.bitcode);
}

}  // namespace

bool is_assembly_file(const fs::path& source) {
    const std::string extension = to_lower(source.extension().string());
    return extension == ".s" || extension == ".asm";
}

FrontEndResult run_front_end(const BuildRequest& request, const Device& device, Inputs& inputs, bool keeps_unused) {
    const SdkLayout sdk;
    const TemporaryFolder scratch;
    FrontEndResult result;
    for (const fs::directory_entry& entry : fs::directory_iterator(sdk.standard_headers / "boardless")) {
        result.inputs.insert(entry.path().string());
    }
    result.inputs.insert(sdk.flags.string());

    SourceTree tree(request, device, scratch.path(), result.inputs);
    std::vector<fs::path> sources;
    for (const fs::path& source : request.sources) {
        if (!is_assembly_file(source)) {
            tree.add(sources.emplace_back(source.lexically_normal()));
        }
    }
    std::vector<Batch> batches;
    add_batches(batches, sources, std::min((sources.size() + worker_count() - 1) / worker_count(), kLargestBatch));

    // Each round adds a workaround that was not there, and a file has only so many, so this ends.
    while (!std::ranges::all_of(batches, &Batch::is_settled)) {
        std::vector<std::string> command = clang_command(request, device);
        if (keeps_unused) {
            command.emplace_back("-femit-all-decls");
        }
        std::ranges::copy(tree.clang_flags(), std::back_inserter(command));
        for_each_job(batches.size(), [&](std::size_t i) {
            if (!batches[i].is_settled) {
                run_clang(batches[i], command, scratch.path() / fmt::format("preamble{}.h", i));
                batches[i].messages = read_clang_messages(batches[i].result.errors);
            }
        });
        batches = review(std::move(batches), sdk, tree);
    }

    std::erase_if(result.inputs, [&](const std::string& input) { return sdk.is_generated(input); });

    for (const std::string& input : result.inputs) {
        inputs.note_contents(input);
        inputs.note_names(input, "*.[hH]");
    }

    Messages errors;
    for (const Batch& batch : batches) {
        collect(batch, device, result, errors);
    }
    if (!errors.empty()) {
        throw InputError::verbatim(print_errors(errors));
    }
    return result;
}

}  // namespace boardless::compiler
