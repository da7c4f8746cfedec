#include "sim/support/cache/input_log.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <tuple>
#include <utility>

#include "sim/support/archive.hpp"

namespace boardless {
namespace {

/// A file in memory, which forks inherit. Each record is a size and that many bytes, appended by one write().
int log_descriptor = -1;

template <typename Note>
void log_queries(Note note) {
    if (log_descriptor >= 0) {
        Inputs inputs;
        note(inputs);
        log_inputs(inputs);
    }
}

}  // namespace

InputLog::InputLog() {
    log_descriptor = memfd_create("inputs", MFD_CLOEXEC);
    fcntl(log_descriptor, F_SETFL, O_APPEND);
}

InputLog::~InputLog() {
    close(std::exchange(log_descriptor, -1));
}

Inputs InputLog::take() {
    const auto read_at = [](off_t offset, void* bytes, std::size_t size) {
        return pread(log_descriptor, bytes, size, offset) == static_cast<ssize_t>(size);
    };
    Inputs inputs;
    for (std::uint64_t size = 0; read_at(taken_, &size, sizeof size);) {
        std::string bytes(size, '\0');
        if (!read_at(taken_ + off_t{sizeof size}, bytes.data(), size)) {
            break;
        }
        inputs.merge(Inputs::decode(bytes));
        taken_ += static_cast<off_t>(sizeof size + size);
    }
    return inputs;
}

void log_inputs(const Inputs& inputs) {
    if (log_descriptor >= 0) {
        const std::string bytes = inputs.encode();
        const std::string record = to_bytes(std::uint64_t{bytes.size()}) + bytes;
        std::ignore = write(log_descriptor, record.data(), record.size());
    }
}

void log_file(const std::filesystem::path& file) {
    log_queries([&](Inputs& inputs) { inputs.note_contents(file); });
}

void log_names(const std::filesystem::path& folder, const std::string& pattern) {
    log_queries([&](Inputs& inputs) { inputs.note_names(folder, pattern); });
}

void log_presence(const std::filesystem::path& path) {
    log_queries([&](Inputs& inputs) {
        inputs.find_file(path);
        inputs.find_folder(path);
    });
}

}  // namespace boardless
