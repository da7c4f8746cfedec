#pragma once

// The bytes that pass between boardless, its compiler and its cache. They are no stable format: the compiler's own
// identity is part of every cache key.

#include <string>
#include <vector>

#include "sim/engine/source/module/build_request.hpp"
#include "sim/engine/source/module/manifest.hpp"

namespace boardless {

/// For BuildRequest and Manifest. decode() throws if the bytes end early.
template <typename Value>
std::string encode(const Value& value);
template <typename Value>
Value decode(const std::string& bytes);

/// The files that the compiler writes into its work folder, beside the request.
inline constexpr const char* kRequestFile = "request";
inline constexpr const char* kInputsFile = "inputs";  ///< Also after an error.
inline constexpr const char* kManifestFile = "manifest";
inline constexpr const char* kLibraryFile = "firmware.so";

}  // namespace boardless
