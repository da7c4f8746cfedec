#include "sim/tools/profile/frame_log.hpp"

#include <algorithm>
#include <map>

#include "sim/support/picture/png.hpp"

namespace boardless {
namespace {

constexpr std::size_t kCallBandsKept = 32;
/// Past this many different costs of one function's calls, those that share their leading bits share an example.
constexpr std::size_t kExactExamples = 128;
constexpr int kExampleBits = 5;

}  // namespace

void FrameLog::call_returned(std::size_t watched, Cycle cycles) {
    calls_.resize(std::max(calls_.size(), watched + 1));
    calls_[watched].add(cycles);
}

void FrameLog::cross_boundary(const Frame* ended, Totals totals) {
    if (ended != nullptr) {
        log_frame(*ended, totals);
    }
    tallies_at_start_ = totals.tallies;
    lines_at_start_ = std::move(totals.lines);
    calls_.clear();
}

void FrameLog::log_frame(const Frame& frame, const Totals& totals) {
    CallCycles call_cycles;
    for (const Distribution& calls : calls_) {
        call_cycles.push_back(calls.histogram(kCallBandsKept));
    }
    Record* place = keeps_timeline_ ? place_in_timeline(frame) : nullptr;
    const bool is_new = keeps_timeline_ && is_example(totals, call_cycles);
    const bool is_worst = worst_.size() < kWorstFrames || frame.load() > worst_.back().frame.load();
    if (place == nullptr && !is_new && !is_worst) {
        return;
    }
    Record record = make_record(frame, totals);
    record.call_cycles = std::move(call_cycles);
    if (totals.display != nullptr && (is_worst || frame.load() >= least_load_with_picture_)) {
        record.png = photograph(*totals.display);
    }
    if (is_worst) {
        const auto faster =
            std::ranges::find_if(worst_, [&](const Record& other) { return other.frame.load() < frame.load(); });
        worst_.insert(faster, record);
        worst_.resize(std::min(worst_.size(), kWorstFrames));
    }
    if (is_new) {
        examples_.push_back(record);
    }
    if (place != nullptr) {
        record.dropped_tallies = record.tallies.size() - std::min(record.tallies.size(), kFunctionsKept);
        record.tallies.resize(record.tallies.size() - record.dropped_tallies);
        *place = record;
    }
    if (picture_bytes_ > kMostPictureBytes) {
        thin_pictures();
    }
}

bool FrameLog::is_example(const Totals& totals, const CallCycles& call_cycles) {
    bool is_new = false;
    has_run_.resize(totals.tallies.size());
    for (FunctionId function = 0; function < has_run_.size(); ++function) {
        if (totals.tallies[function].busy_self > tallies_at_start_[function].busy_self && !has_run_[function]) {
            has_run_[function] = is_new = true;
        }
    }
    known_calls_.resize(std::max(known_calls_.size(), call_cycles.size()));
    for (std::size_t watched = 0; watched < call_cycles.size(); ++watched) {
        std::set<Cycle>& known = known_calls_[watched];
        for (const Distribution::Band& band : call_cycles[watched]) {
            const Cycle cycles = known.size() < kExactExamples ? band.max : leading_bits(band.max, kExampleBits);
            is_new = known.insert(cycles).second || is_new;
        }
    }
    return is_new;
}

// Null if a slower frame stands for it.
FrameLog::Record* FrameLog::place_in_timeline(const Frame& frame) {
    if ((frame.number - 1) / stride_ == kTimelineLength) {
        for (std::size_t index = 0; index < kTimelineLength / 2; ++index) {
            const std::size_t first = 2 * index;
            timeline_[index] =
                timeline_[timeline_[first + 1].frame.load() > timeline_[first].frame.load() ? first + 1 : first];
        }
        timeline_.resize(kTimelineLength / 2);
        stride_ *= 2;
    }
    if ((frame.number - 1) / stride_ == timeline_.size()) {
        return &timeline_.emplace_back();
    }
    return frame.load() > timeline_.back().frame.load() ? &timeline_.back() : nullptr;
}

FrameLog::Record FrameLog::make_record(const Frame& frame, const Totals& totals) const {
    Record record{frame};
    std::vector<Cycle> busy(totals.tallies.size());
    for (FunctionId function = 0; function < busy.size(); ++function) {
        const CallTree::Tally& now = totals.tallies[function];
        const CallTree::Tally& before = tallies_at_start_[function];
        // A total falls when a pass of a loop across the boundary turns out to have been idle.
        busy[function] = now.busy_self - std::min(now.busy_self, before.busy_self);
        if (busy[function] > 0) {
            record.tallies.push_back({function, {busy[function], now.calls - before.calls}});
        }
    }
    std::ranges::sort(record.tallies, std::greater(),
                      [](const auto& each) { return std::pair(each.second.busy_self, ~each.first); });

    std::vector<Cycle> spent(busy.size());
    for (std::size_t index = 0; index < std::min(totals.lines.size(), lines_at_start_.size()); ++index) {
        if (LineCost line = totals.lines[index]; line.cycles > lines_at_start_[index].cycles && line.place.line > 0) {
            line.cycles -= lines_at_start_[index].cycles;
            spent[line.place.function] += line.cycles;
            record.lines.push_back(line);
        }
    }
    // Where a function has idled, its slowest line is the wait.
    std::ranges::sort(record.lines, std::greater(), &LineCost::cycles);
    for (LineCost& line : record.lines) {
        const Cycle idle = std::min(
            line.cycles, spent[line.place.function] - std::min(spent[line.place.function], busy[line.place.function]));
        if (idle > record.longest_wait.cycles) {
            record.longest_wait = {.place = line.place, .cycles = idle};
        }
        line.cycles -= idle;
        spent[line.place.function] -= idle;
    }
    std::erase_if(record.lines, [](const LineCost& line) { return line.cycles == 0; });
    std::ranges::sort(record.lines, std::greater(),
                      [](const LineCost& line) { return std::tuple(line.cycles, line.place.file, -line.place.line); });
    record.lines.resize(std::min(record.lines.size(), kLinesKept));
    return record;
}

std::shared_ptr<const std::string> FrameLog::photograph(const Display& display) {
    if (Picture picture = display.picture(); last_png_ == nullptr || picture != last_picture_) {
        last_png_ = std::make_shared<const std::string>(encode_png(picture));
        last_picture_ = std::move(picture);
        picture_bytes_ += last_png_->size();
    }
    return last_png_;
}

// The slowest frames keep their pictures. A quarter of the room is freed, so that this is seldom needed.
void FrameLog::thin_pictures() {
    std::vector<Record*> by_load;
    for (std::vector<Record>* records : {&timeline_, &examples_}) {
        std::ranges::transform(*records, std::back_inserter(by_load), [](Record& record) { return &record; });
    }
    std::ranges::sort(by_load, std::greater(),
                      [](const Record* record) { return std::pair(record->frame.load(), ~record->frame.number); });
    std::set<const std::string*> kept;
    picture_bytes_ = 0;
    for (Record* record : by_load) {
        if (record->png == nullptr || kept.contains(record->png.get())) {
            continue;
        }
        if (picture_bytes_ < kMostPictureBytes / 4 * 3) {
            kept.insert(record->png.get());
            picture_bytes_ += record->png->size();
        } else {
            record->png.reset();
            least_load_with_picture_ = std::max(least_load_with_picture_, record->frame.load() + 1);
        }
    }
}

void FrameLog::fill(FrameProfile& frames, const std::vector<Row>& rows, const std::vector<std::string>& files) const {
    const auto describe = [&](const Record& record) {
        std::map<Row, FrameShare> shares;
        for (const auto& [function, tally] : record.tallies) {
            FrameShare& share = shares[rows[function]];
            share = {rows[function], share.calls + tally.calls, share.self + tally.busy_self};
        }
        FrameDetail detail{.frame = record.frame,
                           .more_functions = record.dropped_tallies,
                           .call_cycles = record.call_cycles,
                           .png = record.png};
        for (const auto& [row, share] : shares) {
            const auto place =
                std::ranges::upper_bound(detail.functions, share.self, std::greater(), &FrameShare::self);
            detail.functions.insert(place, share);
        }
        for (const LineCost& line : record.lines) {
            detail.lines.push_back({files[line.place.file], line.place.line, line.cycles});
        }
        if (const LineCost& wait = record.longest_wait; wait.cycles > 0) {
            detail.longest_wait = {files[wait.place.file], wait.place.line, wait.cycles};
        }
        return detail;
    };
    std::ranges::transform(worst_, std::back_inserter(frames.worst), describe);
    if (!keeps_timeline_) {
        return;
    }
    std::map<std::uint64_t, const Record*> by_number;
    for (const std::vector<Record>* records : {&worst_, &examples_, &timeline_}) {
        for (const Record& record : *records) {
            by_number.try_emplace(record.frame.number, &record);
        }
    }
    for (const auto& [number, record] : by_number) {
        frames.timeline.push_back(describe(*record));
    }
    frames.timeline_stride = stride_;
}

}  // namespace boardless
