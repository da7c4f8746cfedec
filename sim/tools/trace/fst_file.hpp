#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>

namespace boardless {

/// Whether waveforms of that name are written as FST.
bool is_fst_name(const std::filesystem::path& path);

/// Writes in GTKWave's compressed format what VcdWriter has made, with a draft in `scratch_parent`. Throws InputError.
void write_fst(const std::filesystem::path& path, const std::filesystem::path& scratch_parent,
               const std::string& vcd_header, std::istream& vcd_changes);

}  // namespace boardless
