#pragma once

#include <set>
#include <vector>

#include "sim/tools/profile/call_tree.hpp"
#include "sim/tools/profile/profile.hpp"

namespace boardless {

/// Keeps the worst frames of one frame source, and a timeline that grows coarser as the run grows longer.
///
/// A coarse timeline would lose what is rare, so it also keeps its examples: the first frame in which each function
/// ran, and the first in which a call of a watched function took each number of cycles.
class FrameLog {
public:
    static constexpr std::size_t kWorstFrames = 5;
    static constexpr std::size_t kTimelineLength = 8192;
    /// The busiest functions and lines that a frame of the timeline keeps.
    static constexpr std::size_t kFunctionsKept = 64;
    static constexpr std::size_t kLinesKept = 10;
    static constexpr std::size_t kMostPictureBytes = 4U << 20U;

    /// What the run has come to.
    struct Totals {
        const std::vector<CallTree::Tally>& tallies;
        std::vector<LineCost> lines;  ///< Empty if they are not wanted.
        const Display* display;       ///< Null if its picture is not wanted.
    };

    explicit FrameLog(bool keeps_timeline) : keeps_timeline_(keeps_timeline) {}

    void call_returned(std::size_t watched, Cycle cycles);
    /// `ended` is null unless a frame that counts ends here.
    void cross_boundary(const Frame* ended, Totals totals);

    /// `rows` gives the row of each FunctionId, and `files` the name of each FileId.
    void fill(FrameProfile& frames, const std::vector<Row>& rows, const std::vector<std::string>& files) const;

private:
    using CallCycles = std::vector<std::vector<Distribution::Band>>;
    struct Record {
        Frame frame;
        std::vector<std::pair<FunctionId, CallTree::Tally>> tallies;  // Busiest first.
        std::size_t dropped_tallies = 0;
        std::vector<LineCost> lines;
        LineCost longest_wait;
        CallCycles call_cycles;
        std::shared_ptr<const std::string> png;
    };

    void log_frame(const Frame& frame, const Totals& totals);
    Record* place_in_timeline(const Frame& frame);
    /// Whether the frame shows something that no earlier one has.
    bool is_example(const Totals& totals, const CallCycles& call_cycles);
    Record make_record(const Frame& frame, const Totals& totals) const;
    std::shared_ptr<const std::string> photograph(const Display& display);
    void thin_pictures();

    bool keeps_timeline_;
    std::vector<CallTree::Tally> tallies_at_start_;
    std::vector<LineCost> lines_at_start_;
    std::vector<Distribution> calls_;  // Of the frame under way, for each watched function.

    std::vector<Record> worst_;  // Slowest first; of equals, the earliest.
    std::vector<Record> timeline_;
    std::uint64_t stride_ = 1;
    std::vector<Record> examples_;
    std::vector<bool> has_run_;                 // By FunctionId.
    std::vector<std::set<Cycle>> known_calls_;  // For each watched function.

    Picture last_picture_;
    std::shared_ptr<const std::string> last_png_;
    std::size_t picture_bytes_ = 0;  // No less than the timeline and the examples hold.
    Cycle least_load_with_picture_ = 0;
};

}  // namespace boardless
