#include "sim/tools/profile/output/html/charts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/tools/profile/output/html/tables.hpp"
#include "sim/tools/profile/output/text.hpp"

namespace boardless::html {
namespace {

constexpr double kNarrowestBoxPercent = 0.1;
constexpr int kFlameColors = 5;

/// One bar a unit wide, in cycles upwards.
void add_bar_to(std::string& path, std::size_t index, Cycle bottom, Cycle cycles) {
    if (cycles > 0) {
        path += fmt::format("M{}.1 -{}v-{}h.8v{}z", index, bottom, cycles, cycles);
    }
}

std::string flame_style(const FunctionProfile& function, Row row) {
    if (function.kind == FunctionProfile::Kind::Handler || function.kind == FunctionProfile::Kind::Outside) {
        return "handler";
    }
    return function.kind == FunctionProfile::Kind::Library ? "library" : fmt::format("heat{}", row % kFlameColors);
}

}  // namespace

void add_frame_timeline(Element parent, const FrameProfile& frames) {
    const Cycle budget = frames.summary.budget;
    Cycle top = std::max<Cycle>(budget, 1);
    std::string computing;
    std::string waiting;
    std::string over;
    std::string late;
    for (std::size_t index = 0; index < frames.timeline.size(); ++index) {
        const Frame& frame = frames.timeline[index].frame;
        top = std::max(top, frame.load());
        if (frames.summary.is_over_budget(frame)) {
            add_bar_to(over, index, 0, frame.cost());
            add_bar_to(late, index, frame.cost(), frame.load() - frame.cost());
        } else {
            add_bar_to(computing, index, 0, frame.computing);
            add_bar_to(waiting, index, frame.computing, frame.display_wait);
        }
    }
    const Element plot = add_box(parent, "timeline");
    const Element bars = plot.add("svg").set("id", "bars").set("preserveAspectRatio", "none");
    bars.set("viewBox", fmt::format("0 -{1} {0} {1}", frames.timeline.size(), top));
    bars.set("role", "img").set("aria-label", "Cycles of each frame");
    for (const auto& [style, path] : {std::pair{"matches", std::string()},
                                      {"chosen", ""},
                                      {"late", late},
                                      {"computing", computing},
                                      {"waiting", waiting},
                                      {"over", over}}) {
        bars.add_empty("path").set("class", style).set("d", path);
    }
    add_box(plot, "budget")
        .set("style", fmt::format("bottom:{:.2f}%", percent_of(budget, top)))
        .add("span", "budget " + grouped(budget));
}

void add_flame_graph(Element parent, const Profile& profile) {
    const Element graph = add_box(parent, "flame");
    int rows = 0;
    for (const CallPath& path : profile.paths) {
        const double width = percent_of(path.busy, profile.busy());
        if (width < kNarrowestBoxPercent) {
            continue;
        }
        rows = std::max(rows, path.depth + 1);
        const FunctionProfile& function = profile.functions[path.function];
        const Element box = graph.add("a", function.name).set("class", flame_style(function, path.function));
        box.set("href", fmt::format("#f{}", path.function));
        box.set("style", fmt::format("left:{:.3f}%;width:{:.3f}%;--depth:{}", percent_of(path.offset, profile.busy()),
                                     width, path.depth));
        box.set("title", fmt::format("{}: {} cycles, {:.1f}%", function.name, grouped(path.busy), width));
    }
    graph.set("style", fmt::format("--depth:{}", rows));
}

std::vector<Distribution::Band> histogram_bars(const Distribution& values) {
    constexpr std::size_t kMostBars = 16;
    return values.histogram(kMostBars);
}

void add_histogram(Element card, const Distribution& values, std::string_view unit, const std::string& address) {
    const std::vector<Distribution::Band> bands = histogram_bars(values);
    if (bands.empty()) {
        card.add("p", "No call returned.");
        return;
    }
    const Element table = add_table(card, {"cycles", "", std::string(unit)}).set("class", "histogram");
    const std::uint64_t most = std::ranges::max(bands, {}, &Distribution::Band::count).count;
    for (const Distribution::Band& band : bands) {
        const Element row = add_row(table);
        const std::string range = grouped(band.min) + (band.min == band.max ? "" : " \u2013 " + grouped(band.max));
        if (address.empty()) {
            row.add("td", range);
        } else {
            row.set("class", "opens").add("td").add("a", range).set("href", address + describe_band(band));
        }
        add_bar(row, percent_of(band.count, most));
        add_cells(row, {grouped(band.count)});
    }
}

}  // namespace boardless::html
