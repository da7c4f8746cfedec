#include "sim/engine/source/compiler/parse/source/source_tree.hpp"

#include <fmt/core.h>

#include "sim/engine/source/compiler/parse/source/c_tokens.hpp"
#include "sim/support/cache/digest.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"

namespace boardless::compiler {

namespace fs = std::filesystem;

SourceTree::SourceTree(const BuildRequest& request, const Device& device, fs::path scratch,
                       std::set<std::string>& inputs)
    : search_(request, device, inputs), scratch_(std::move(scratch)), inputs_(inputs) {}

bool SourceTree::add(const fs::path& file) {
    inputs_.insert(file.string());
    return !sdk_.holds(file) && files_.try_emplace(file).second && rewrite(file);
}

bool SourceTree::allow_early_calls(const fs::path& file, const std::string& function, int line) {
    const auto known = files_.find(file);
    return known != files_.end() && known->second.rules.early_calls.emplace(function, line).second && rewrite(file);
}

bool SourceTree::rewrite(const fs::path& path) {
    File& file = files_.at(path);
    std::vector<fs::path> headers;
    file.rules.header_name = [&](std::string_view written) {
        const auto found = search_.find(written, path);
        if (found) {
            headers.push_back(found->file);
        }
        if (found && found->needs_respelling) {
            respelled_.emplace(written.substr(1, written.size() - 2), found->file);
        }
        return found && found->needs_respelling ? fmt::format("\"{}\"", found->file.string()) : std::string(written);
    };
    const std::string bytes = read_file(path);
    const Rewritten result = rewrite_source(normalise_source(bytes), file.rules);

    bool is_changed = result.uses_field_macros && !uses_field_macros_;
    uses_field_macros_ |= result.uses_field_macros;
    if (result.text != bytes) {
        if (path.string().find(';') != std::string::npos) {
            throw InputError(path, 0, "clang cannot take a path with ';' in it; rename the file or its folder");
        }
        file.copy = scratch_ / fmt::format("source{}", copy_count_++);
        write_file(file.copy, result.text);
        is_changed = true;
    }
    for (const fs::path& header : headers) {
        is_changed |= add(header);
    }
    return is_changed;
}

std::vector<std::string> SourceTree::clang_flags() const {
    std::vector<std::string> flags;
    if (uses_field_macros_) {
        flags.emplace_back("-D__BL_FIELD_MACROS");
    }
    for (const auto& [path, file] : files_) {
        if (!file.copy.empty()) {
            flags.insert(flags.end(), {"-Xclang", "-remap-file", "-Xclang", path.string() + ';' + file.copy.string()});
        }
    }
    return flags;
}

}  // namespace boardless::compiler
