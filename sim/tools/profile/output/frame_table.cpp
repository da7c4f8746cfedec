#include "sim/tools/profile/output/frame_table.hpp"

#include <fmt/core.h>

#include "sim/support/input_error.hpp"

namespace boardless {
namespace {

/// The name of a function in a binary may hold anything.
std::string csv_field(const std::string& text) {
    if (text.find_first_of(",\"\r\n") == std::string::npos) {
        return text;
    }
    std::string quoted = "\"";
    for (const char letter : text) {
        quoted.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted + '"';
}

}  // namespace

FrameTable::FrameTable(FrameMeter& meter)
    : meter_(meter), spool_(folder_.path() / "frames", std::ios::in | std::ios::out | std::ios::trunc) {
    subscription_ = meter.on_boundary([this](std::size_t candidate, Cycle /*cycle*/, const Frame* frame) {
        if (frame == nullptr) {
            return;
        }
        std::string line = fmt::format("{} {} {} {} {} {}", candidate, frame->number, frame->start, frame->interval,
                                       frame->cost(), frame->budget);
        for (const WatchedCost& cost : frame->watched) {
            line += fmt::format(",{},{}", cost.calls, cost.cycles);
        }
        spool_ << line << '\n';
    });
}

void FrameTable::write(const std::filesystem::path& path, const Profile& profile) {
    if (!spool_.flush() || !spool_.seekg(0)) {
        throw InputError(folder_.path(), 0, "cannot keep the frames here; make room, or set TMPDIR to another folder");
    }
    AtomicFile file(path);
    file.stream() << "frame,seconds,interval,cost,over_budget";
    for (const CallStats& function : profile.watched) {
        file.stream() << ',' << csv_field(function.name + ".calls") << ',' << csv_field(function.name + ".cycles");
    }
    file.stream() << '\n';
    std::size_t candidate = 0;
    Frame frame;
    std::string watched;
    while (spool_ >> candidate >> frame.number >> frame.start >> frame.interval >> frame.computing >> frame.budget &&
           std::getline(spool_, watched)) {
        if (candidate == meter_.source()) {
            file.stream() << fmt::format("{},{:.9f},{},{},{:d}{}\n", frame.number, to_seconds(frame.start),
                                         frame.interval, frame.cost(), profile.frames.summary.is_over_budget(frame),
                                         watched);
        }
    }
    file.commit();
}

}  // namespace boardless
