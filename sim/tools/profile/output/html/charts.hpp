#pragma once

#include <string_view>

#include "sim/support/markup.hpp"
#include "sim/tools/profile/profile.hpp"

namespace boardless::html {

/// A bar for each frame, against the budget. There must be a frame. The script adds the axes, and zooms.
void add_frame_timeline(Element parent, const FrameProfile& frames);
/// Callers above their callees. Each box links to its function.
void add_flame_graph(Element parent, const Profile& profile);
std::vector<Distribution::Band> histogram_bars(const Distribution& values);
/// `unit` names what is counted. Unless `address` is empty, each bar links to it with the bar's range appended.
void add_histogram(Element card, const Distribution& values, std::string_view unit, const std::string& address);

}  // namespace boardless::html
