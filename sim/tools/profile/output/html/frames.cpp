#include "sim/tools/profile/output/html/frames.hpp"

#include <fmt/core.h>

#include <cctype>
#include <map>
#include <nlohmann/json.hpp>

#include "sim/support/picture/png.hpp"
#include "sim/support/text.hpp"
#include "sim/tools/profile/output/html/charts.hpp"
#include "sim/tools/profile/output/html/tables.hpp"
#include "sim/tools/profile/output/text.hpp"

namespace boardless::html {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kFrameFunctionsShown = 8;
constexpr std::size_t kFrameLinesShown = 4;

/// Gives each value a number, so that the page holds it once. Most frames are like many others.
class Pool {
public:
    std::size_t number_of(const Json& value) {
        const auto [entry, is_new] = numbers_.try_emplace(value.dump(), values.size());
        if (is_new) {
            values.push_back(value);
        }
        return entry->second;
    }

    Json values = Json::array();

private:
    std::map<std::string, std::size_t> numbers_;
};

using Bars = std::vector<Distribution::Band>;

/// A bit for each bar of a histogram that holds one of `calls`.
unsigned bars_holding(const Bars& calls, const Bars& bars) {
    unsigned bits = 0;
    for (std::size_t bar = 0; bar < bars.size(); ++bar) {
        const auto overlaps = [&](const auto& band) { return band.min <= bars[bar].max && band.max >= bars[bar].min; };
        bits |= std::ranges::any_of(calls, overlaps) ? 1U << bar : 0;
    }
    return bits;
}

Json frame_as_json(const FrameDetail& detail, const FrameSummary& summary, const std::vector<Bars>& bars, Pool& pool) {
    const Frame& frame = detail.frame;
    Json watched = Json::array();
    for (std::size_t index = 0; index < frame.watched.size(); ++index) {
        watched.push_back(
            {frame.watched[index].calls, frame.watched[index].cycles,
             index < detail.call_cycles.size() ? bars_holding(detail.call_cycles[index], bars[index]) : 0});
    }
    Json functions = Json::array();
    for (const FrameShare& share : detail.functions) {
        functions.push_back({share.function, share.calls, share.self});
    }
    const auto line_as_json = [&](const FrameLine& line) {
        return Json{pool.number_of(printable(line.file)), line.line, line.cycles};
    };
    Json lines = Json::array();
    std::ranges::transform(detail.lines, std::back_inserter(lines), line_as_json);
    const Json wait = frame.is_late() && detail.longest_wait ? line_as_json(*detail.longest_wait) : Json();
    const int flags = (summary.is_over_budget(frame) ? 1 : 0) | (frame.is_late() ? 2 : 0) | (frame.is_partial ? 4 : 0);
    return {frame.number,
            frame.start / kMicrosecond,
            frame.end / kMicrosecond + 1,  // A window that pauses there has seen the frame end.
            frame.cost(),
            frame.display_wait,
            frame.load(),
            flags,
            detail.more_functions,
            pool.number_of(detail.png != nullptr ? png_data_url(*detail.png) : ""),
            pool.number_of(watched),
            pool.number_of(functions),
            pool.number_of(lines),
            pool.number_of(wait)};
}

/// In the form that page.js describes.
std::string frames_as_json(const Profile& profile) {
    Json data{{"budget", profile.frames.summary.budget},
              {"command", printable(profile.window_command, "\t\n")},
              {"isWhole", profile.frames.timeline_stride == 1}};
    for (const char* list : {"sources", "names", "watched", "frames"}) {
        data[list] = Json::array();
    }
    for (const SourceProfile& source : profile.sources) {
        data["sources"].push_back(printable(source.file));
    }
    for (Row row = 0; row < profile.functions.size(); ++row) {
        data["names"].push_back(unique_name(profile, row));
    }
    std::vector<Bars> bars;
    for (const CallStats& function : profile.watched) {
        Json ranges = Json::array();
        std::ranges::transform(bars.emplace_back(histogram_bars(function.durations)), std::back_inserter(ranges),
                               describe_band);
        data["watched"].push_back({{"name", printable(function.name)}, {"bars", ranges}});
    }
    Pool pool;
    for (const FrameDetail& detail : profile.frames.timeline) {
        data["frames"].push_back(frame_as_json(detail, profile.frames.summary, bars, pool));
    }
    data["pool"] = std::move(pool.values);
    return data.dump();
}

void add_worst_frame(Element cards, const FrameDetail& worst, const Profile& profile) {
    const Cycle budget = profile.frames.summary.budget;
    const Frame& frame = worst.frame;
    const Element card = add_box(cards, "card opens");
    card.add("h3", fmt::format("Frame {} at {:.3f} s", frame.number, to_seconds(frame.start)))
        .add("a", "Open")
        .set("href", fmt::format("#frame={}", frame.number))
        .set("aria-label", fmt::format("Open frame {}", frame.number));
    if (worst.png != nullptr) {
        card.add_empty("img").set("alt", "The display at the end of the frame").set("src", png_data_url(*worst.png));
    }
    const std::string lateness = fmt::format("Late: it lasted {} of the budget. ", percent(frame.interval, budget));
    card.add("p",
             fmt::format("{}{} cycles, {} of the budget; {} waiting on the display.", frame.is_late() ? lateness : "",
                         grouped(frame.cost()), percent(frame.cost(), budget), grouped(frame.display_wait)));
    const Element table = card.add("table");
    if (!frame.watched.empty()) {
        add_row(table, {"watched", "calls", "cycles"}, "th");
    }
    for (std::size_t index = 0; index < frame.watched.size(); ++index) {
        const WatchedCost& cost = frame.watched[index];
        add_row(table, {profile.watched[index].name, grouped(cost.calls), grouped(cost.cycles)});
    }
    add_row(table, {"function", "calls", "self"}, "th");
    for (std::size_t index = 0; index < std::min(worst.functions.size(), kFrameFunctionsShown); ++index) {
        const FrameShare& share = worst.functions[index];
        add_row(table, {unique_name(profile, share.function), grouped(share.calls), grouped(share.self)});
    }
    if (worst.functions.size() > kFrameFunctionsShown) {
        add_row(table, {fmt::format("and {} more", worst.functions.size() - kFrameFunctionsShown)});
    }
    if (!worst.lines.empty()) {
        add_row(table, {"line", "", "cycles"}, "th");
    }
    for (std::size_t index = 0; index < std::min(worst.lines.size(), kFrameLinesShown); ++index) {
        const Element row = add_row(table);
        add_source_link(row.add("td"), profile, worst.lines[index].file, worst.lines[index].line);
        add_cells(row, {"", grouped(worst.lines[index].cycles)});
    }
}

void add_frame_tiles(Element section, const FrameProfile& frames) {
    const FrameSummary& summary = frames.summary;
    const Element tiles = add_box(section, "tiles");
    add_tile(tiles, frames.wanted_rate ? "budget, cycles" : "budget (median interval)", grouped(summary.budget));
    add_tile(tiles, "frames over", grouped(summary.over_budget), summary.over_budget > 0);
    if (frames.wanted_rate) {
        add_tile(tiles, "late", grouped(summary.late), summary.late > 0);
    }
    add_tile(tiles, frames.wanted_rate ? fmt::format("a second, of {:g}", *frames.wanted_rate) : "a second",
             describe_rate(summary.rate));
    add_tile(tiles, "mean cost", grouped(summary.mean));
    add_tile(tiles, "p99", grouped(summary.p99));
    add_tile(tiles, "max", grouped(summary.max));
    add_tile(tiles, "computing", percent(summary.computing, summary.span()));
    add_tile(tiles, "waiting on the display", percent(summary.display_wait, summary.span()));
    add_tile(tiles, "idle", percent(summary.idle, summary.span()));
    if (summary.asleep > 0) {
        add_tile(tiles, "asleep", percent(summary.asleep, summary.span()));
    }
}

}  // namespace

std::string address_of_frames(const std::string& function) {
    std::string address = "#function=";
    for (const unsigned char letter : printable(function)) {
        address += std::isalnum(letter) != 0 || letter == '_' ? std::string(1, static_cast<char>(letter))
                                                              : fmt::format("%{:02X}", letter);
    }
    return address;
}

void add_frames(Element section, const Profile& profile) {
    const FrameProfile& frames = profile.frames;
    const std::string remark = describe_unfinished_frame(frames);
    section.add("p", fmt::format("Frames: {}{}.", describe_frame_source(frames), remark.empty() ? "" : "; " + remark));
    if (frames.summary.count == 0) {
        return;
    }
    add_frame_tiles(section, frames);
    add_frame_timeline(section, frames);
    const Element legend = section.add("p").set("class", "legend");
    for (const auto& [style, meaning] : {std::pair{"computing", "computing"},
                                         {"waiting", "waiting on the display"},
                                         {"over", "over budget"},
                                         {"late", "idle in a late frame"}}) {
        const Element entry = legend.add("span");
        entry.add("i").set("class", style);
        entry.text(meaning);
    }
    legend.add("span", frames.timeline_stride == 1
                           ? "Each bar is one frame."
                           : fmt::format("Each bar is the slowest of {} frames, or one that shows something new.",
                                         frames.timeline_stride));
    section.add("div").set("id", "explorer").set("data-frames", frames_as_json(profile));
    section.add("h3", "The worst frames");
    const Element cards = add_box(section, "cards");
    for (const FrameDetail& worst : frames.worst) {
        add_worst_frame(cards, worst, profile);
    }
}

}  // namespace boardless::html
