#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace boardless {

/// The absolute path that writing to `path` would reach, with no link or ".." left in it. The file need not exist.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Whether it is a device, a pipe or an open descriptor such as /dev/stdout. Those are appended to, never replaced.
bool is_stream(const std::filesystem::path& path);

/// The whole file as bytes. Throws InputError if it cannot be read or is larger than `size_limit`.
std::string read_file(const std::filesystem::path& path, std::uintmax_t size_limit = 256U << 20U);

/// A file that appears whole, on commit(), or not at all. A stream is written directly.
/// Failures throw InputError.
class AtomicFile {
public:
    explicit AtomicFile(const std::filesystem::path& path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    std::ostream& stream() { return stream_; }
    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path draft_;
    std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws InputError if there is none.
std::filesystem::path folder_for_temporaries();

/// A new folder that is removed with its contents.
class TemporaryFolder {
public:
    explicit TemporaryFolder(const std::filesystem::path& parent = folder_for_temporaries());
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// For messages: relative if the file lies under the current folder.
std::string display_path(const std::filesystem::path& path);

}  // namespace boardless
