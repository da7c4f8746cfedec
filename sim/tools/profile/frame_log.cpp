#include "sim/tools/profile/frame_log.hpp"
#include <algorithm>
#include <map>
#include <set>
#include "sim/support/picture/png.hpp"

namespace boardless {

void FrameLog::cross_boundary(const Frame* ended, Totals totals) {
    Record* place = ended != nullptr ? place_in_timeline(*ended) : nullptr;
    const bool is_worst =
        ended != nullptr && (worst_.size() < kWorstFrames || ended->cost() > worst_.back().frame.cost());
    if (place != nullptr || is_worst) {
        Record record = make_record(*ended, totals);
        if (totals.display != nullptr && (is_worst || ended->cost() >= least_cost_with_picture_)) {
            record.png = photograph(*totals.display);
        }
        if (is_worst) {
            const auto cheaper =
                std::ranges::find_if(worst_, [&](const Record& r) { return r.frame.cost() < ended->cost(); });
            worst_.insert(cheaper, record);
            worst_.resize(std::min(worst_.size(), kWorstFrames));
        }
        if (place != nullptr) {
            record.tallies.resize(std::min(record.tallies.size(), kSharesKept));
            *place = record;
        }
        if (picture_bytes_ > kMostPictureBytes) {
            thin_pictures();
        }
    }
    tallies_at_start_ = totals.tallies;
    lines_at_start_ = std::move(totals.lines);
}

// Null if a slower frame stands for it.
FrameLog::Record* FrameLog::place_in_timeline(const Frame& frame) {
    if ((frame.number - 1) / stride_ == kTimelineLength) {
        for (std::size_t index = 0; index < kTimelineLength / 2; ++index) {
            const std::size_t first = 2 * index;
            timeline_[index] =
                timeline_[timeline_[first + 1].frame.cost() > timeline_[first].frame.cost() ? first + 1 : first];
        }
        timeline_.resize(kTimelineLength / 2);
        stride_ *= 2;
    }
    if ((frame.number - 1) / stride_ == timeline_.size()) {
        return &timeline_.emplace_back();
    }
    return frame.cost() > timeline_.back().frame.cost() ? &timeline_.back() : nullptr;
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
        line.cycles -= idle;
        spent[line.place.function] -= idle;
    }
    std::erase_if(record.lines, [](const LineCost& line) { return line.cycles == 0; });
    std::ranges::sort(record.lines, std::greater(),
                      [](const LineCost& line) { return std::tuple(line.cycles, line.place.file, -line.place.line); });
    record.lines.resize(std::min(record.lines.size(), kSharesKept));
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
    std::vector<Record*> by_cost;
    by_cost.reserve(timeline_.size());
    for (Record& record : timeline_) {
        by_cost.push_back(&record);
    }
    std::ranges::sort(by_cost, std::greater(),
                      [](const Record* record) { return std::pair(record->frame.cost(), ~record->frame.number); });
    std::set<const std::string*> kept;
    picture_bytes_ = 0;
    for (Record* record : by_cost) {
        if (record->png == nullptr || kept.contains(record->png.get())) {
            continue;
        }
        if (picture_bytes_ < kMostPictureBytes / 4 * 3) {
            kept.insert(record->png.get());
            picture_bytes_ += record->png->size();
        } else {
            record->png.reset();
            least_cost_with_picture_ = std::max(least_cost_with_picture_, record->frame.cost() + 1);
        }
    }
}

void FrameLog::fill(FrameProfile& frames, const std::vector<FunctionProfile>& functions, const std::vector<Row>& rows,
                    const std::vector<std::string>& files) const {
    const auto describe = [&](const Record& record) {
        std::map<Row, FrameShare> shares;
        for (const auto& [function, tally] : record.tallies) {
            FrameShare& share = shares[rows[function]];
            share = {functions[rows[function]].name, share.calls + tally.calls, share.self + tally.busy_self};
        }
        FrameDetail detail{.frame = record.frame, .png = record.png};
        for (const auto& [row, share] : shares) {
            const auto place =
                std::ranges::upper_bound(detail.functions, share.self, std::greater(), &FrameShare::self);
            detail.functions.insert(place, share);
        }
        for (const LineCost& line : record.lines) {
            detail.lines.push_back({files[line.place.file], line.place.line, line.cycles});
        }
        return detail;
    };
    std::ranges::transform(worst_, std::back_inserter(frames.worst), describe);
    std::ranges::transform(timeline_, std::back_inserter(frames.timeline), describe);
    frames.timeline_stride = stride_;
}

}  // namespace boardless
