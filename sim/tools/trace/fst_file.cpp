#include "sim/tools/trace/fst_file.hpp"
#include <gtkwave/fstapi.h>
#include <sys/mman.h>
#include <memory>
#include <sstream>
#include <unordered_map>
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

// The library's tmpfile(), by a macro in CMakeLists.txt. It maps these files unchecked, so a full /tmp would crash it.
extern "C" std::FILE* fst_scratch_file() {
    return fdopen(memfd_create("fst", MFD_CLOEXEC), "w+b");
}

namespace boardless {

namespace {

class Converter {
public:
    explicit Converter(const std::filesystem::path& file) : writer_(fstWriterCreate(file.c_str(), 1), fstWriterClose) {
        if (writer_ == nullptr) {
            throw InputError(file, 0, "cannot write the waveforms; free some disk space");
        }
        fstWriterSetVersion(writer_.get(), "boardless");
        fstWriterSetDate(writer_.get(), "");  // So that two runs give the same bytes.
        fstWriterSetScope(writer_.get(), FST_ST_VCD_MODULE, "board", nullptr);
    }

    void read(std::istream& vcd) {
        for (std::string line; std::getline(vcd, line);) {
            if (line.front() == '#') {
                fstWriterEmitTimeChange(writer_.get(), std::stoull(line.substr(1)));
            } else if (line.front() == '$') {
                declare(line);
            } else if (line.front() == 'r') {
                const double number = std::strtod(line.c_str() + 1, nullptr);
                fstWriterEmitValueChange(writer_.get(), handles_.at(line.substr(line.find(' ') + 1)), &number);
            } else {
                fstWriterEmitValueChange(writer_.get(), handles_.at(line.substr(1)), line.data());
            }
        }
    }

private:
    void declare(const std::string& line) {
        std::istringstream words(line);
        std::string keyword;
        std::string kind;
        std::string size;
        std::string code;
        std::string name;
        words >> keyword >> kind >> size >> code >> name;
        if (keyword == "$timescale") {
            fstWriterSetTimescaleFromString(writer_.get(), (kind + size).c_str());
        } else if (keyword == "$upscope") {
            fstWriterSetUpscope(writer_.get());
        } else if (keyword == "$var") {
            handles_[code] = fstWriterCreateVar(writer_.get(), kind == "real" ? FST_VT_VCD_REAL : FST_VT_VCD_WIRE,
                                                FST_VD_IMPLICIT, kind == "real" ? sizeof(double) : 1, name.c_str(), 0);
        }
    }

    using Writer = std::remove_pointer_t<decltype(fstWriterCreate("", 0))>;
    std::unique_ptr<Writer, decltype(&fstWriterClose)> writer_;
    std::unordered_map<std::string, fstHandle> handles_;
};

/// The library reports no failed write. A block is a type and a length, and a whole file ends with the hierarchy.
bool is_whole(std::string_view file) {
    constexpr std::size_t kLengthBytes = 8;
    char type = 0;
    while (file.size() > kLengthBytes) {
        std::uint64_t length = 0;
        for (const unsigned char byte : file.substr(1, kLengthBytes)) {
            length = length << 8U | byte;
        }
        if (length < kLengthBytes || length >= file.size()) {
            return false;
        }
        type = file.front();
        file.remove_prefix(1 + length);
    }
    return file.empty() && type == FST_BL_HIER;
}

}  // namespace

bool is_fst_name(const std::filesystem::path& path) {
    return to_lower(path.extension().string()) == ".fst";
}

void write_fst(const std::filesystem::path& path, const std::filesystem::path& scratch_parent,
               const std::string& vcd_header, std::istream& vcd_changes) {
    const TemporaryFolder folder(scratch_parent);
    const std::filesystem::path draft = folder.path() / "draft.fst";
    {
        Converter converter(draft);
        std::istringstream header(vcd_header);
        converter.read(header);
        converter.read(vcd_changes);
    }
    const std::string bytes = read_file(draft);
    if (!is_whole(bytes)) {
        throw InputError(path, 0, "cannot write the waveforms; free some disk space, or narrow them with --vcd-to");
    }
    write_file(path, bytes);
}

}  // namespace boardless
