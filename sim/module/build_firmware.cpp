// Runs the compiler, which is a program of its own so that a cached run never loads LLVM.

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>

#include "sim/module/digest.hpp"
#include "sim/module/encoding.hpp"
#include "sim/module/module_cache.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/installation.hpp"
#include "sim/support/process.hpp"

namespace boardless {
namespace {

namespace fs = std::filesystem;

std::uintmax_t cache_limit() {
    constexpr std::uintmax_t kDefaultMebibytes = 256;
    const char* text = std::getenv("BOARDLESS_CACHE_MIB");
    return (text != nullptr ? std::strtoull(text, nullptr, 10) : kDefaultMebibytes) << 20U;
}

std::string identity_of(const fs::path& program) {
    std::error_code ignored;
    return fmt::format("{} {} {}", program.string(), fs::file_size(program, ignored),
                       fs::last_write_time(program, ignored).time_since_epoch().count());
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

std::shared_ptr<const Firmware> build_firmware(const BuildRequest& request) {
    const fs::path compiler = libexec_folder() / "boardless-cc";
    const std::string request_bytes = encode(request);
    const std::string key = digest_of(identity_of(compiler) + request_bytes);
    const ModuleCache cache(cache_folder() / "modules", cache_limit());
    if (auto firmware = cache.find(key)) {
        return firmware;
    }
    const CompileLock lock(cache.folder() / (key.substr(0, 2) + ".lock"));
    if (auto firmware = cache.find(key)) {
        return firmware;
    }

    const TemporaryFolder work;
    write_file(work.path() / kRequestFile, request_bytes);
    const fs::file_time_type started = fs::file_time_type::clock::now();
    ProcessResult result = run_process({compiler.string(), work.path().string()});
    result.errors.erase(result.errors.find_last_not_of('\n') + 1);
    if (result.exit_code == kExitBadInput) {
        throw InputError::verbatim(result.errors);
    }
    if (result.exit_code != kExitFine) {
        throw InputError(
            fmt::format("the firmware compiler stopped with status {}\n{}", result.exit_code, result.errors));
    }
    return cache.store(key, decode<Manifest>(read_file(work.path() / kManifestFile)),
                       read_file(work.path() / kLibraryFile), started);
}

}  // namespace boardless
