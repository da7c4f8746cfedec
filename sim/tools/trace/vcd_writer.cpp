#include "sim/tools/trace/vcd_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <fmt/compile.h>
#include <bit>
#include <cstring>
#include "sim/support/input_error.hpp"
#include "sim/tools/trace/fst_file.hpp"

namespace boardless {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = 256U << 10U;
/// Room for a timestamp, a real and a signal's code.
constexpr std::size_t kLongestLine = 96;

/// The scratch file lies beside the output, since the temporary folder may be in RAM.
fs::path scratch_parent(const fs::path& path) {
    if (is_stream(path)) {
        return folder_for_temporaries();
    }
    std::error_code ignored;
    fs::create_directories(real_path(path).parent_path(), ignored);
    return real_path(path).parent_path();
}

/// The file is unlinked at once, so that even a run that is killed leaves nothing behind.
std::fstream open_scratch_file(const fs::path& parent) {
    const TemporaryFolder folder(parent);
    return std::fstream(folder.path() / "changes", std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
}

std::string spell_timescale(Time timescale) {
    for (const char* unit : {"ps", "ns", "us", "ms"}) {
        if (timescale < 1000) {
            return fmt::format("{} {}", timescale, unit);
        }
        timescale /= 1000;
    }
    return fmt::format("{} s", timescale);
}

}  // namespace

VcdWriter::VcdWriter(const fs::path& path, TimeWindow window, Time timescale)
    : path_(path),
      body_(open_scratch_file(scratch_parent(path))),
      window_(window),
      timescale_(timescale),
      first_tick_(window.from / timescale),
      tick_(first_tick_),
      next_tick_at_((first_tick_ + 1) * timescale),
      text_(kBufferBytes + kLongestLine) {}

VcdWriter::Signal VcdWriter::add_wire(std::string name, char idle, bool always) {
    traces_.push_back({idle});
    declarations_.push_back({std::move(name), always, idle, traces_.back()});
    return traces_.size() - 1;
}

VcdWriter::Signal VcdWriter::add_real(std::string name) {
    return add_wire(std::move(name), 'r', true);
}

void VcdWriter::set_number(Signal real, double number, Time time) {
    if (time <= window_.to) {
        note_change(real, time);
        traces_[real].number = number;
    }
}

void VcdWriter::start_tick(Time time) {
    write_changes();
    tick_ = time / timescale_;
    next_tick_at_ = (tick_ + 1) * timescale_;
}

void VcdWriter::write_changes() {
    bool has_time = false;
    char* next = text_.data() + text_length_;
    for (const Signal signal : changed_) {
        Trace& trace = traces_[signal];
        if (trace.level == trace.written_level &&
            std::bit_cast<std::uint64_t>(trace.number) == std::bit_cast<std::uint64_t>(trace.written_number)) {
            continue;
        }
        trace.written_level = trace.level;
        trace.written_number = trace.number;
        if (tick_ == first_tick_) {
            declarations_[signal].first = trace;
            continue;
        }
        if (!std::exchange(has_time, true)) {
            next = fmt::format_to(next, FMT_COMPILE("#{}\n"), tick_);
        }
        *next++ = trace.level;
        if (trace.level == 'r') {
            next = fmt::format_to(next, "{} ", trace.number);
        }
        if (trace.code_length == 0) {
            give_code(trace);
        }
        std::memcpy(next, trace.code.data(), trace.code.size());
        next += trace.code_length;
        if (text_length_ = next - text_.data(); text_length_ >= kBufferBytes) {
            flush();
            next = text_.data();
        }
    }
    changed_.clear();
}

void VcdWriter::flush() {
    body_.write(text_.data(), static_cast<std::streamsize>(std::exchange(text_length_, 0)));
}

// Codes leave out '#' and '$', which some readers take for a time or a keyword.
void VcdWriter::give_code(Trace& trace) {
    constexpr std::size_t kLetters = '~' - '%' + 1;
    for (std::size_t rest = ++codes_given_; rest != 0; rest = (rest - 1) / kLetters) {
        trace.code.at(trace.code_length++) = static_cast<char>('%' + (rest - 1) % kLetters);
    }
    trace.code.at(trace.code_length++) = '\n';
}

std::string VcdWriter::header() {
    std::string declarations;
    std::string values;
    for (Signal signal = 0; signal < traces_.size(); ++signal) {
        const auto& [name, always, idle, first] = declarations_[signal];
        Trace& trace = traces_[signal];
        if (trace.code_length == 0 && (always || first.level != idle)) {
            give_code(trace);
        }
        if (trace.code_length != 0) {
            const std::string_view code(trace.code.data(), trace.code_length - 1);
            declarations += fmt::format("$var {} {} {} $end\n", idle == 'r' ? "real 64" : "wire 1", code, name);
            values +=
                idle == 'r' ? fmt::format("r{} {}\n", first.number, code) : fmt::format("{}{}\n", first.level, code);
        }
    }
    return fmt::format(
        "$version boardless $end\n{}$timescale {} $end\n$scope module board $end\n{}$upscope $end\n"
        "$enddefinitions $end\n#{}\n$dumpvars\n{}$end\n",
        comments_, spell_timescale(timescale_), declarations, first_tick_, values);
}

void VcdWriter::finish(Time end) {
    write_changes();
    flush();
    // Viewers end the picture at the last time, so one must follow the last change.
    body_ << '#' << std::max(std::min(end, window_.to) / timescale_, tick_ + 1) << '\n';
    if (!body_.flush() || !body_.seekg(0)) {
        throw InputError(path_, 0, "cannot write the waveforms; free some disk space, or narrow them with --vcd-to");
    }
    if (is_fst_name(path_)) {
        write_fst(path_, scratch_parent(path_), header(), body_);
        return;
    }
    AtomicFile file(path_);
    file.stream() << header();
    while (body_.read(text_.data(), kBufferBytes).gcount() > 0) {
        file.stream().write(text_.data(), body_.gcount());
    }
    file.commit();
}

}  // namespace boardless
