// Intel HEX. A byte's address is twice that of its program word, which takes four bytes; the fourth is not used.

#include <fmt/core.h>

#include <charconv>
#include <numeric>
#include <unordered_map>

#include "sim/program/linked/linked_file.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless {
namespace {

class HexReader {
public:
    explicit HexReader(const std::filesystem::path& path) : path_(path) {}

    FlashImage read(std::string_view text) {
        while (!text.empty()) {
            const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
            text.remove_prefix(line.size());
            text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
            ++line_;
            read_line(line);
        }
        if (!has_ended_) {
            fail("the file stops before its last record, :00000001FF; it is cut short, so build or copy it again");
        }
        return std::move(words_);
    }

private:
    enum Type { kData = 0, kEnd = 1, kSegment = 2, kSegmentStart = 3, kUpperAddress = 4, kLinearStart = 5 };
    static constexpr std::size_t kFrameBytes = 5;  // Length, address, type and checksum.

    [[noreturn]] void fail(const std::string& message) const { throw InputError(path_, line_, message); }

    // Files that were joined go on after an end record, and on the same line if the first had no last line break.
    void read_line(std::string_view line) {
        constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
        constexpr std::string_view kEndRecord = ":00000001FF";
        while (!(line = trimmed(line)).empty()) {
            line = trimmed(line.substr(line.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
            // MPLAB X may add comments, and other tools an end-of-file character or a signature.
            if (line.empty() || line.starts_with(';') || (has_ended_ && line.find(':') == line.npos)) {
                return;
            }
            const bool is_end = to_upper(line.substr(0, kEndRecord.size())) == kEndRecord;
            const std::string_view record = is_end ? line.substr(0, kEndRecord.size()) : line;
            take(bytes_of(record));
            line.remove_prefix(record.size());
        }
    }

    std::vector<std::uint8_t> bytes_of(std::string_view line) const {
        if (!line.starts_with(':')) {
            fail(line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")
                     ? "this file is saved as UTF-16; save it as plain text, or build it again"
                     : "this is not Intel HEX, whose lines start with ':'; give the .hex that XC16 wrote");
        }
        std::vector<std::uint8_t> bytes;
        for (std::size_t at = 1; at + 1 < line.size(); at += 2) {
            if (std::from_chars(&line[at], &line[at] + 2, bytes.emplace_back(), 16).ptr != &line[at] + 2) {
                fail(fmt::format("column {} holds no hexadecimal byte; build or copy the file again", at + 1));
            }
        }
        if (line.size() % 2 == 0 || bytes.size() < kFrameBytes || bytes.size() != kFrameBytes + bytes.front()) {
            fail("this record is not as long as it says; the file is cut short or damaged, so build or copy it again");
        }
        if (const auto sum = static_cast<std::uint8_t>(std::accumulate(bytes.begin(), bytes.end(), 0U)); sum != 0) {
            fail(fmt::format(
                "the checksum is {:02X} and should be {:02X}; the file is damaged, so build or copy it again",
                bytes.back(), static_cast<std::uint8_t>(bytes.back() - sum)));
        }
        return bytes;
    }

    void take(const std::vector<std::uint8_t>& record) {
        const unsigned length = record[0];
        const int type = record[3];
        has_ended_ = type == kEnd;
        if (type == kData) {
            for (unsigned i = 0; i < length; ++i) {
                put(base_ + (record[1] << 8U | record[2]) + i, record[4 + i]);
            }
        } else if ((type == kSegment || type == kUpperAddress) && length == 2) {
            base_ = static_cast<std::uint32_t>(record[4] << 8U | record[5]) << (type == kSegment ? 4 : 16);
        } else if (type == kEnd) {
            base_ = 0;
        } else if (type != kSegmentStart && type != kLinearStart) {
            fail(fmt::format("Intel HEX has no record of type {} with {} bytes; build or copy the file again", type,
                             length));
        }
    }

    void put(std::uint32_t address, std::uint8_t byte) {
        const unsigned shift = address % 4 * 8;
        if (shift < 24) {
            std::uint32_t& word = words_.try_emplace(address / 4 * 2, 0xFFFFFF).first->second;
            const auto [first, is_new] = lines_.try_emplace(address, line_);
            if (const unsigned old = word >> shift & 0xFFU; !is_new && old != byte) {
                fail(fmt::format(
                    "this record and that of line {} disagree about the word at 0x{:06X}, with the bytes {:02X} and "
                    "{:02X}; link the programs so that they do not overlap, and give them the same configuration",
                    first->second, address / 4 * 2, byte, old));
            }
            word = (word & ~(0xFFU << shift)) | byte << shift;
        } else if (byte != 0 && byte != 0xFF) {
            fail(
                "this is not a program for a dsPIC or PIC24, in which every fourth byte is 0; give the .hex that XC16 "
                "wrote");
        }
    }

    const std::filesystem::path& path_;
    FlashImage words_;
    std::unordered_map<std::uint32_t, int> lines_;  // The line that first gave each byte.
    std::uint32_t base_ = 0;
    int line_ = 0;
    bool has_ended_ = false;
};

}  // namespace

LinkedFile read_hex(std::string_view text, const std::filesystem::path& path) {
    return {.words = HexReader(path).read(text),
            .program = {.files = {path}, .missing_symbols = "a .hex has no names, so use the .elf of the same build"}};
}

}  // namespace boardless
