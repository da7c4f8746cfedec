#pragma once

#include <string>

#include "sim/tools/profile/profile.hpp"

namespace boardless {

/// One page that needs no other file and no network. Its script adds the frames other than the worst, sorting and
/// searching.
std::string format_html_page(const Profile& profile);

}  // namespace boardless
