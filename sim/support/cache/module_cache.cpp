#include "sim/support/cache/module_cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "sim/support/archive.hpp"
#include "sim/support/cache/digest.hpp"
#include "sim/support/cache/input_log.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/installation.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

/// Part of every key, so that no entry of another layout is ever read.
constexpr const char* kEntryFormat = "3";

fs::file_time_type now() {
    return fs::file_time_type::clock::now();
}

/// Empty if there is none. It counts as used, for trim().
std::string read_cached(const fs::path& file) {
    std::error_code ignored;
    fs::last_write_time(file, now(), ignored);
    try {
        return read_file(file);
    } catch (const InputError&) {
        return "";
    }
}

std::uintmax_t cache_limit() {
    constexpr std::uintmax_t kDefaultMebibytes = 256;
    const char* text = std::getenv("BOARDLESS_CACHE_MIB");
    return (text != nullptr ? std::strtoull(text, nullptr, 10) : kDefaultMebibytes) << 20U;
}

/// Lets one of several parallel runs compile while the others wait for its result. Without the lock they all would.
class CompileLock {
public:
    explicit CompileLock(const fs::path& path) : descriptor_(open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600)) {
        flock(descriptor_, LOCK_EX);
    }
    ~CompileLock() { close(descriptor_); }
    CompileLock(const CompileLock&) = delete;
    CompileLock& operator=(const CompileLock&) = delete;

private:
    int descriptor_;
};

}  // namespace

ModuleCache::ModuleCache(fs::path folder, std::uintmax_t size_limit)
    : folder_(std::move(folder)), size_limit_(size_limit) {
    std::error_code ignored;
    fs::create_directories(folder_, ignored);
}

ModuleCache ModuleCache::of_user() {
    return {cache_folder() / "modules", cache_limit()};
}

fs::path ModuleCache::entry_path(const std::string& recipe) const {
    return folder_ / (digest_of(kEntryFormat + recipe) + ".entry");
}

ModuleCache::Module ModuleCache::find_or_build(const std::string& recipe, const Builder& build) const {
    std::optional<Module> module = find_module(recipe);
    if (!module) {
        const CompileLock lock(folder_ / (digest_of(recipe).substr(0, 2) + ".lock"));
        module = find_module(recipe);
        if (!module) {
            module = build_module(recipe, build);
        }
    }
    log_inputs(module->inputs);
    return std::move(*module);
}

// A module's entry is a piece that holds the digest of its library, and then its description.
std::optional<ModuleCache::Module> ModuleCache::find_module(const std::string& recipe) const {
    std::optional<Piece> entry = find_piece(recipe);
    if (!entry) {
        return std::nullopt;
    }
    const std::string digest = entry->bytes.substr(0, kDigestLength);
    if (digest != digest_of(read_cached(library_path(digest)))) {
        return std::nullopt;
    }
    return Module{std::make_shared<SharedLibrary>(library_path(digest)), entry->bytes.substr(kDigestLength),
                  std::move(entry->inputs)};
}

ModuleCache::Module ModuleCache::build_module(const std::string& recipe, const Builder& build) const {
    const TemporaryFolder work;
    const fs::path built = fs::absolute(work.path() / "module.so");
    Module module;
    try {
        module.description = build(built.parent_path(), built, module.inputs);
    } catch (const InputError&) {
        log_inputs(module.inputs);
        throw;
    }
    const std::string library = read_file(built);
    const std::string digest = digest_of(library);
    trim();
    write_file(library_path(digest), library);
    keep_piece(recipe, {digest + module.description, module.inputs});
    module.library = std::make_shared<SharedLibrary>(library_path(digest));
    return module;
}

std::optional<ModuleCache::Piece> ModuleCache::find_piece(const std::string& recipe) const {
    const std::string entry = read_cached(entry_path(recipe));
    const std::string payload = entry.substr(std::min(kDigestLength, entry.size()));
    if (!entry.starts_with(digest_of(payload))) {
        return std::nullopt;
    }
    Piece piece;
    std::string inputs;
    from_bytes(payload, piece.bytes, inputs);
    piece.inputs = Inputs::decode(inputs);
    return piece.inputs.have_changed() ? std::nullopt : std::optional(std::move(piece));
}

void ModuleCache::keep_piece(const std::string& recipe, const Piece& piece) const {
    const std::string payload = to_bytes(piece.bytes, piece.inputs.encode());
    write_file(entry_path(recipe), digest_of(payload) + payload);
}

void ModuleCache::trim() const {
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
    std::uintmax_t total = 0;
    std::error_code failure;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_, failure)) {
        const std::uintmax_t size = file.file_size(failure);
        if (!failure) {
            files.emplace_back(file.last_write_time(failure), size, file.path());
            total += size;
        }
    }
    std::ranges::sort(files);
    // Another run may be about to load what it has just written.
    const fs::file_time_type in_use_since = now() - std::chrono::minutes(1);
    for (const auto& [used, size, path] : files) {
        if (total > size_limit_ && used < in_use_since && fs::remove(path, failure)) {
            total -= size;
        }
    }
}

}  // namespace boardless
