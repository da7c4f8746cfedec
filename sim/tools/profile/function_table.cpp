#include "sim/tools/profile/function_table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace boardless {
namespace {

using Kind = FunctionProfile::Kind;
using Link = CallTree::Link;
using Node = CallTree::Node;

/// The cycles of a node and of all below it.
struct Subtree {
    Cycle busy = 0;
    Cycle idle = 0;
    double estimated = 0;
    std::vector<std::size_t> children;
};

Cycle all_cycles(const Link& link) {
    return link.total + link.unfinished_total - link.overrun;
}

std::vector<Row> assign_rows(const std::vector<FunctionProfile>& known, const std::vector<CallTree::Tally>& tallies,
                             std::vector<FunctionProfile>& table) {
    using Identity = std::tuple<std::string, std::string, int>;
    std::map<Identity, std::vector<std::size_t>> copies;
    for (std::size_t id = 0; id < known.size(); ++id) {
        if (tallies[id].calls > 0 || known[id].is_watched) {
            copies[{known[id].name, known[id].file, known[id].line}].push_back(id);
        }
    }
    std::multimap<Cycle, const std::vector<std::size_t>*, std::greater<>> busiest_first;
    for (const auto& [identity, ids] : copies) {
        const auto add = [&](Cycle sum, std::size_t id) { return sum + tallies[id].busy_self; };
        busiest_first.emplace(std::accumulate(ids.begin(), ids.end(), Cycle{0}, add), &ids);
    }
    std::vector<Row> rows(known.size(), kNoRow);
    for (const auto& [busy_self, ids] : busiest_first) {
        FunctionProfile function = known[ids->front()];
        function.self = busy_self;
        function.estimated = 0;
        for (const std::size_t id : *ids) {
            function.calls += tallies[id].calls;
            rows[id] = table.size();
        }
        table.push_back(std::move(function));
    }
    return rows;
}

void add_calls(const CallTree& tree, const std::vector<Row>& rows, Profile& profile) {
    std::vector<Link> sums(profile.functions.size());
    std::map<std::pair<Row, Row>, CallEdge> edges;
    for (const Link& link : tree.links()) {
        const Row callee = rows[link.target->function];
        if (link.returned + link.unfinished == 0) {
            continue;
        }
        Link& sum = sums[callee];
        sum.returned += link.returned;
        sum.total += link.total;
        sum.min = std::min(sum.min, link.min);
        sum.unfinished_total += link.unfinished_total;
        sum.unfinished_min = std::min(sum.unfinished_min, link.unfinished_min);
        FunctionProfile& function = profile.functions[callee];
        function.unfinished += link.unfinished;
        function.inclusive += all_cycles(link) - link.repeated;
        function.max = std::max(function.max, link.max);
        if (link.source != nullptr && link.source->function != tree.start_up()) {
            const Row caller = rows[link.source->function];
            CallEdge& edge = edges.try_emplace({caller, callee}, CallEdge{caller, callee}).first->second;
            edge.calls += link.returned + link.unfinished;
            edge.inclusive += all_cycles(link) - link.repeated;
        }
    }
    for (Row row = 0; row < sums.size(); ++row) {
        FunctionProfile& function = profile.functions[row];
        if (const Link& sum = sums[row]; sum.returned > 0) {
            function.min = sum.min;
            function.mean = (sum.total + sum.returned / 2) / sum.returned;
        } else if (function.unfinished > 0) {
            function.min = sum.unfinished_min;
            function.mean = sum.unfinished_total / function.unfinished;
        }
        for (Cycle* of_call : {&function.min, &function.mean, &function.max}) {
            *of_call = std::min(*of_call, function.inclusive);  // A call may have overrun the end.
        }
    }
    for (const auto& [ends, edge] : edges) {
        profile.edges.push_back(edge);
    }
}

/// Estimated cycles are known by function, and are spread over its paths in proportion to their self cycles.
std::vector<Subtree> sum_subtrees(const CallTree& tree, const std::vector<double>& estimated_shares) {
    std::vector<Cycle> self(tree.nodes().size());
    for (const Link& link : tree.links()) {
        self[link.target->index] += all_cycles(link);
        if (link.source != nullptr) {
            self[link.source->index] -= all_cycles(link);
        }
    }
    std::vector<Subtree> subtrees(self.size());
    for (auto node = tree.nodes().rbegin(); node != tree.nodes().rend(); ++node) {
        Subtree& subtree = subtrees[node->index];
        const Cycle busy = self[node->index] - node->idle;
        subtree.busy += busy;
        subtree.idle += node->idle;
        subtree.estimated += static_cast<double>(busy) * estimated_shares[node->function];
        if (node->parent != nullptr) {
            Subtree& above = subtrees[node->parent->index];
            above.busy += subtree.busy;
            above.idle += subtree.idle;
            above.estimated += subtree.estimated;
            above.children.push_back(node->index);
        }
    }
    return subtrees;
}

void add_subtree_totals(const CallTree& tree, const std::vector<Subtree>& subtrees, const std::vector<Row>& rows,
                        Profile& profile) {
    for (const Node& node : tree.nodes()) {
        profile.idle += node.idle;
        if (rows[node.function] == kNoRow) {
            continue;
        }
        FunctionProfile& function = profile.functions[rows[node.function]];
        function.self += node.idle;
        function.self_idle += node.idle;
        if (node.function == tree.start_up()) {
            // Start-up calls main, so its inclusive cycles would be the whole run. It gets only its own.
            function.inclusive = function.self;
            function.min = function.mean = function.max = function.self / function.calls;
            function.idle = node.idle;
        } else {
            const Subtree& subtree = subtrees[node.index];
            const auto estimated = static_cast<Cycle>(std::llround(subtree.estimated));
            function.idle = std::min(function.inclusive, function.idle + subtree.idle);
            function.estimated = std::min(function.inclusive, function.estimated + estimated);
        }
    }
}

/// Lays sibling paths side by side, widest first.
void add_paths(const CallTree& tree, const std::vector<Subtree>& subtrees, const std::vector<Row>& rows,
               std::vector<std::size_t> siblings, CallPath place, std::vector<CallPath>& paths) {
    std::ranges::sort(siblings, {}, [&](std::size_t index) { return std::pair(~subtrees[index].busy, index); });
    for (const std::size_t index : siblings) {
        const Subtree& subtree = subtrees[index];
        const FunctionId function = tree.nodes()[index].function;
        const bool is_shown = function != tree.start_up() && subtree.busy > 0;
        if (is_shown) {
            paths.push_back({rows[function], place.depth, place.offset, subtree.busy});
        }
        add_paths(tree, subtrees, rows, subtree.children,
                  {.depth = place.depth + (is_shown ? 1 : 0), .offset = place.offset}, paths);
        place.offset += subtree.busy;
    }
}

}  // namespace

std::vector<Row> tabulate_functions(const CallTree& tree, std::vector<FunctionProfile> known, Profile& profile) {
    known.push_back({.name = "[start-up]", .kind = Kind::Outside});
    known.push_back({.name = "[interrupts]", .kind = Kind::Outside});
    std::vector<CallTree::Tally> tallies = tree.tallies();
    if (tallies[tree.start_up()].busy_self + tree.nodes().front().idle == 0) {
        tallies[tree.start_up()].calls = 0;
    }
    const std::vector<Row> rows = assign_rows(known, tallies, profile.functions);
    add_calls(tree, rows, profile);

    std::vector<double> estimated_shares;
    for (std::size_t id = 0; id < known.size(); ++id) {
        const double self = static_cast<double>(std::max<Cycle>(tallies[id].busy_self, 1));
        const double share = std::min(1.0, static_cast<double>(known[id].estimated) / self);
        estimated_shares.push_back(known[id].kind == Kind::Library && profile.model ? 1.0 : share);
    }
    const std::vector<Subtree> subtrees = sum_subtrees(tree, estimated_shares);
    add_subtree_totals(tree, subtrees, rows, profile);

    std::vector<std::size_t> roots;
    for (const Node& node : tree.nodes()) {
        if (node.parent == nullptr) {
            roots.push_back(node.index);
        }
    }
    add_paths(tree, subtrees, rows, roots, {}, profile.paths);
    return rows;
}

}  // namespace boardless
