#pragma once

// Wording that the outputs share.

#include <functional>
#include <string>
#include <string_view>

#include "sim/support/text.hpp"
#include "sim/tools/profile/baseline.hpp"
#include "sim/tools/profile/profile.hpp"

namespace boardless {

/// "1,234,567"
std::string grouped(std::uint64_t number);
/// 0 if `whole` is.
double percent_of(Cycle part, Cycle whole);
/// "43" or "43-51".
std::string describe_band(const Distribution::Band& band);
/// In nanoseconds; negative if the rule was broken.
double spare_nanoseconds(const TimingMargin& margin);
double to_nanoseconds(Time time);

/// "2 s, 79940000 cycles at 40 MHz, 3.1% busy", and the share of Sleep if there was any.
std::string describe_run(const Profile& profile);
/// The level modelled and its expected error.
std::string describe_model(const Profile& profile);
/// Frames a second: "59.9".
std::string describe_rate(double rate);
/// Where the frames come from, or why there are none.
std::string describe_frame_source(const FrameProfile& frames);
/// A remark if the last frame never ended and had been going for too long; otherwise empty.
std::string describe_unfinished_frame(const FrameProfile& frames);
/// How far a frame is over the budget: "the frame at 0.120 s cost 90000 cycles, 113% of the budget of 80000".
std::string describe_excess(const Frame& frame, Cycle budget);
/// Such as "main", "walk x12" and "leaf", outermost first. Past `most_steps`, "..." stands for the middle.
std::vector<std::string> describe_stack_chain(const std::vector<SourcePlace>& chain, std::size_t most_steps = 12);
/// The name, with the file if another function shares it.
std::string unique_name(const Profile& profile, Row row);

/// The cells of a row: what it is, before, after, the cycles gained, the percentage, its direction, a verdict.
std::vector<std::string> describe_change(const Change& change, std::optional<double> limit_percent);

/// Visits every line that has text or a cost, in order. `cost` is null for a line without code.
void for_each_line(const SourceProfile& source,
                   const std::function<void(int number, std::string_view code, const LineProfile* cost)>& visit);

}  // namespace boardless
