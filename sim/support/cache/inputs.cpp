#include "sim/support/cache/inputs.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cereal/types/tuple.hpp>
#include <numeric>
#include <set>

#include "sim/support/archive.hpp"
#include "sim/support/cache/digest.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/windows_paths.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

/// No query has this answer.
constexpr const char* kConflict = "?";

/// Reading a pipe or a device would take its bytes away.
std::string digest_of_file(const fs::path& path) {
    std::error_code ignored;
    try {
        return fs::is_regular_file(path, ignored) ? digest_of(read_file(path)) : "";
    } catch (const InputError&) {
        return "";
    }
}

std::string matching_names(const fs::path& folder, const std::string& pattern) {
    std::set<std::string> names;
    std::error_code failure;
    for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end; entry.increment(failure)) {
        const std::string name = entry->path().filename();
        if (std::error_code ignored; fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD) == 0 &&
                                     (pattern != "**" || entry->is_directory(ignored))) {
            names.insert(name + '/');
        }
    }
    return std::accumulate(names.begin(), names.end(), std::string());
}

}  // namespace

std::string Inputs::answer(const Query& query) {
    const auto& [kind, path, text] = query;
    std::error_code ignored;
    switch (kind) {
        case Kind::Contents:
            return digest_of_file(path);
        case Kind::Names:
            return matching_names(path, text);
        case Kind::File:
            return fs::is_regular_file(path, ignored) ? fs::canonical(path, ignored).string() : "";
        case Kind::Folder:
            return fs::is_directory(path, ignored) ? fs::canonical(path, ignored).string() : "";
        case Kind::IgnoringCase:
            return boardless::find_ignoring_case(path, text).value_or("");
        case Kind::ByTail:
            return boardless::find_by_tail(path, text).value_or("");
    }
    return "";
}

std::string Inputs::ask(const Query& query) {
    std::string found = answer(query);
    record(query, found);
    return found;
}

std::optional<fs::path> Inputs::find(const Query& query) {
    const std::string found = ask(query);
    return found.empty() ? std::nullopt : std::optional<fs::path>(found);
}

void Inputs::record(const Query& query, const std::string& answer) {
    std::string& known = answers_.try_emplace(query, answer).first->second;
    if (known != answer) {
        known = kConflict;
    }
}

std::string Inputs::read(const fs::path& file) {
    const Query query{Kind::Contents, file, ""};
    try {
        std::string bytes = read_file(file);
        record(query, digest_of(bytes));
        return bytes;
    } catch (const InputError&) {
        record(query, "");
        throw;
    }
}

void Inputs::merge(const Inputs& other) {
    for (const auto& [query, known] : other.answers_) {
        record(query, known);
    }
}

bool Inputs::have_changed() const {
    return std::ranges::any_of(answers_, [](const auto& known) { return answer(known.first) != known.second; });
}

void Inputs::refresh() {
    for (auto& [query, known] : answers_) {
        known = answer(query);
    }
}

std::vector<std::string> Inputs::files() const {
    std::vector<std::string> paths;
    for (const auto& [query, known] : answers_) {
        if (const auto& [kind, path, text] = query; kind == Kind::Contents && !known.empty()) {
            paths.push_back(path);
        }
    }
    return paths;
}

std::string Inputs::encode() const {
    return to_bytes(answers_);
}

Inputs Inputs::decode(const std::string& bytes) {
    Inputs inputs;
    from_bytes(bytes, inputs.answers_);
    return inputs;
}

}  // namespace boardless
