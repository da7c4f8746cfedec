#pragma once

#include "sim/support/markup.hpp"
#include "sim/tools/profile/profile.hpp"

namespace boardless::html {

/// The link to the frames in which a function ran.
std::string address_of_frames(const std::string& function);

/// The figures, the timeline and the worst frames, and the other frames as data for the page's script.
void add_frames(Element section, const Profile& profile);

}  // namespace boardless::html
