#include "sim/support/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "sim/support/input_error.hpp"

namespace boardless {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
    constexpr int kMostLinks = 40;
    std::error_code error;
    fs::path real = fs::absolute(path, error);
    // weakly_canonical() stops at a link to nothing, and at a missing folder that ".." leaves again.
    for (int links = 0; links < kMostLinks; ++links) {
        fs::path next = fs::weakly_canonical(real, error);
        if (error) {
            break;
        }
        if (fs::is_symlink(next, error)) {
            next = next.parent_path() / fs::read_symlink(next, error);
        }
        if (std::exchange(real, next) == next) {
            break;
        }
    }
    return real;
}

bool is_stream(const fs::path& path) {
    const std::string text = path.lexically_normal();
    std::error_code ignored;
    return text.starts_with("/dev/std") || text.starts_with("/dev/fd/") || text.starts_with("/proc/self/fd/") ||
           fs::is_other(real_path(path), ignored);
}

std::string read_file(const fs::path& path, std::uintmax_t size_limit) {
    std::ifstream stream(path, std::ios::binary);
    std::string bytes;
    std::array<char, 1U << 16U> chunk;
    while (stream.read(chunk.data(), chunk.size()).gcount() > 0) {
        bytes.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
        if (bytes.size() > size_limit) {
            throw InputError(path, 0, fmt::format("the file is larger than the limit of {} KiB", size_limit / 1024));
        }
    }
    if (!stream.eof()) {
        throw InputError(path, 0, fmt::format("cannot read the file: {}", std::strerror(errno)));
    }
    return bytes;
}

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
    std::error_code ignored;
    if (!is_stream(path) && path.has_filename() && !fs::is_directory(real_path(path), ignored)) {
        path_ = real_path(path);
        fs::create_directories(path_.parent_path(), ignored);
        draft_ = path_.parent_path() / fmt::format(".{}.{}.part", path_.filename().string(), getpid());
    }
    stream_.open(draft_.empty() ? path_ : draft_,
                 std::ios::binary | (draft_.empty() ? std::ios::app : std::ios::trunc));
    if (!stream_) {
        throw InputError(path, 0, fmt::format("cannot write the file: {}; choose another path", std::strerror(errno)));
    }
}

AtomicFile::~AtomicFile() {
    std::error_code ignored;
    fs::remove(draft_, ignored);
}

void AtomicFile::commit() {
    stream_.close();
    if (stream_.fail() || (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0)) {
        throw InputError(path_, 0, fmt::format("cannot write the file: {}", std::strerror(errno)));
    }
    draft_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.stream() << bytes;
    file.commit();
}

fs::path folder_for_temporaries() {
    std::error_code error;
    fs::path folder = fs::temp_directory_path(error);
    if (error) {
        const char* named = std::getenv("TMPDIR");
        throw InputError(named != nullptr ? named : "/tmp", 0,
                         "there is no such folder for temporary files; make it, or set TMPDIR to another");
    }
    return folder;
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
    std::string pattern = (parent / "boardless-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) {
        throw InputError(parent, 0, fmt::format("cannot make a folder here: {}", std::strerror(errno)));
    }
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string display_path(const fs::path& path) {
    std::error_code ignored;
    const fs::path normal = path.lexically_normal();
    const fs::path relative = normal.lexically_relative(fs::current_path(ignored));
    return relative.empty() || *relative.begin() == ".." ? normal.string() : relative.string();
}

}  // namespace boardless
