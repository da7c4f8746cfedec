#pragma once

#include <string>
#include <string_view>

namespace boardless {

inline constexpr std::size_t kDigestLength = 32;

/// A 128-bit hash, in hexadecimal.
std::string digest_of(std::string_view bytes);

}  // namespace boardless
