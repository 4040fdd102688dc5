#include "core/tasks/detect/whole_detector.h"

#include "core/tasks/detect/finder.h"
#include "core/vision/dense/dense_export.h"
#include "core/vision/export/image_input.h"

namespace pupil {
namespace {

using enum Graph::Type;

/// The tiles along one side, as in Framing::tilesIn().
struct TileRow {
    TileRow(const Term& length, int tile, int overlap)
        : side(length), excess(length - tile),
          gaps((excess / (tile - std::clamp(overlap, tile / 16, tile / 2))).ceiling().atLeast(0)) {}

    /// The whole side, where `isTile` is 0.
    [[nodiscard]] Span spanOf(const Term& number, const Term& isTile, int size) const {
        const Term first = (number * excess / gaps.atLeast(1)).floor() - (excess.atMost(0) / -2).floor();
        return {.first = first * isTile, .length = side - excess * isTile, .size = side.number(size)};
    }

    Term side;
    Term excess;
    Term gaps;
};

/// The whole image if the model learnt from such, and then the tiles if it needs any.
class Windows {
public:
    Windows(const ImageInput& image, const DetectorCard& card)
        : m_wholes(card.framing.tile == 0 ? 1 : 0), m_tiled(card.sameScale.value_or(card.framing)),
          m_down(image.height(), m_tiled.tileHeight(), m_tiled.overlap),
          m_across(image.width(), std::max(1, m_tiled.tile), m_tiled.overlap) {}

    [[nodiscard]] Term count() const {
        const Term tiles = (m_down.gaps + 1) * (m_across.gaps + 1);
        if (m_wholes == 0 || m_tiled.tile == 0) {
            return m_wholes == 0 ? tiles : tiles.number(1);
        }
        const Term ratio = (m_across.side / m_tiled.tile).atLeast(m_down.side / m_tiled.tileHeight());
        return tiles * ratio.number(offScale).isBelow(ratio.atLeast(ratio.number(1) / ratio)) + 1;
    }
    [[nodiscard]] Term isTile(const Term& number) const { return number.reaches(m_wholes); }
    /// Down, and across.
    [[nodiscard]] std::pair<Span, Span> spansOf(const Term& number) const {
        const Term tile = (number - m_wholes).atLeast(0);
        const Term row = (tile / (m_across.gaps + 1)).floor();
        return {m_down.spanOf(row, isTile(number), m_tiled.rows()),
                m_across.spanOf(tile - row * (m_across.gaps + 1), isTile(number), m_tiled.size)};
    }
    [[nodiscard]] double margin() const { return marginOfTiles(m_tiled); }

private:
    int m_wholes;
    Framing m_tiled;
    TileRow m_down;
    TileRow m_across;
};

Term joined(const std::vector<Term>& parts, int64_t axis) {
    std::vector<std::string> others;
    std::ranges::transform(parts | std::views::drop(1), std::back_inserter(others), &Term::name);
    return parts.front().through("Concat", others, {{"axis", axis}});
}

/// A row for each box that stays, the surest of a kind first: its set, its kind and its position. `corners`
/// is sets x boxes x 4, and `scores` is sets x kinds x boxes.
Term survivors(const Term& corners, const Term& scores, double iou, double least) {
    Graph& graph = corners.graph();
    return corners.as(Float).through(
        "NonMaxSuppression", {scores.as(Float).name(), graph.wholes({std::numeric_limits<int>::max()}),
                              graph.constant({1}, {static_cast<float>(iou)}),
                              graph.constant({1}, {static_cast<float>(std::max(least, leastScore))})});
}

/// The columns of a table of boxes.
enum Column { Left, Top, Right, Bottom, AnswersFor, IsOfTile, Label, Score };

Term columnIn(const Term& table, int column) {
    return table.at(table.number(column), 1);
}

/// The rows of a table that stay, given a score for each of them in each kind.
Term survivorsIn(const Term& table, const Term& scores, double iou, double least) {
    const auto asSet = [](const Term& part) { return part.through("Unsqueeze", {part.graph().wholes({0})}); };
    return table.at(
        columnIn(survivors(asSet(table.sliced(1, Left, Bottom + 1)), asSet(scores), iou, least), 2));
}

/// As boxesFoundIn(), for all windows at once. `cells` is windows x cells x outputs.
Term tableOf(const Term& cells, const Windows& windows, const ImageInput& image, double iou, double least) {
    const Term numbers = windows.count().counted().shaped({-1, 1, 1});
    const auto [down, across] = windows.spansOf(numbers);
    const Term scale = (down.length / down.size).atLeast(across.length / across.size);
    std::vector<Term> columns;
    for (const int corner : {Left, Top, Right, Bottom}) {
        const Span& span = corner % 2 == 0 ? across : down;
        const Term place = (cells.sliced(2, corner, corner + 1).as(Double) - span.size / 2) * scale;
        columns.push_back((place + span.first + span.length / 2)
                              .atLeast(0)
                              .atMost(corner % 2 == 0 ? image.width() : image.height()));
    }
    const auto liesInCore = [&](const Term& low, const Term& high, const Span& span, const Term& side) {
        const Term centre = (low + high) / 2;
        const Term end = span.first + span.length;
        return low.isBelow(high) * centre.reaches(span.first + span.first.reaches(1) * windows.margin()) *
               (end - end.isBelow(side) * windows.margin()).reaches(centre);
    };
    const Term corners = joined(columns, 2);
    const Term answersFor = liesInCore(columns[Left], columns[Right], across, image.width()) *
                            liesInCore(columns[Top], columns[Bottom], down, image.height());
    const Term scores = cells.sliced(2, DetectionNetwork::sides, std::numeric_limits<int>::max())
                            .through("Transpose", {}, {{"perm", Graph::Numbers{0, 2, 1}}});
    const Term kept = survivors(corners, scores, iou, least);
    const Term places = joined({kept.sliced(1, 0, 1), kept.sliced(1, 2, 3)}, 1);
    return joined({joined({corners, answersFor, answersFor * windows.isTile(numbers)}, 2)
                       .through("GatherND", {places.name()}),
                   kept.sliced(1, 1, 2).as(Double),
                   scores.through("GatherND", {kept.name()}).as(Double).column()},
                  1);
}

/// As Finder::find(): 1 if the tiles' boxes are surer than those of the whole image.
Term prefersTiles(const Term& table, double threshold) {
    const Term scores = columnIn(table, Score);
    const auto confidence = [&](int isOfTile) {
        const Term counted = scores.reaches(threshold) * columnIn(table, IsOfTile).equals(isOfTile);
        return ((scores - threshold) * counted).sum() / (counted.sum() + 1);
    };
    const Term ofWhole = confidence(0);
    return ofWhole.isBelow(confidence(1));
}

} // namespace

OnnxModel wholeGraphOf(const DetectionNetwork& network, double threshold) {
    const DetectorCard& card = network.card();
    const auto classes = static_cast<int>(card.classes.size());
    Graph graph{.width = card.framing.size, .height = card.framing.rows()};
    const ImageInput image(graph, card.framing.exposure);
    const Windows windows(image, card);
    const Term cells = windows.count().loop([&](const Term& number) {
        const auto [down, across] = windows.spansOf(number);
        network.describe(
            graph, image.window(down, across, Resize::Pad).shaped({1, 3, graph.height, graph.width}).name());
        addRowsOfCells(graph, DetectionNetwork::sides + classes);
        return Term(graph, graph.nodes.back().output);
    });
    Term table = tableOf(cells, windows, image, card.repeatIou, std::min(threshold, card.threshold));
    const Term kinds = columnIn(table, IsOfTile) * classes + columnIn(table, Label);
    const Term byKind = table.number(2.0 * classes).counted().column().equals(kinds);
    table =
        survivorsIn(table, byKind * columnIn(table, Score) * columnIn(table, AnswersFor), card.repeatIou, 0);
    Term scores = columnIn(table, Score);
    if (card.sameScale) {
        scores = scores * columnIn(table, IsOfTile).equals(prefersTiles(table, card.threshold));
    }
    table = survivorsIn(table, scores.shaped({1, -1}), 1, threshold); // at this IoU it only sorts

    Graph::Texts names;
    std::ranges::transform(card.classes, std::back_inserter(names), &QString::toStdString);
    const Term origins = table.sliced(1, Left, Right);
    const OnnxEnds ends{
        .inputs = {ImageInput::declaration()},
        .outputs = {
            {"labels", Text, {"objects"}, Term(graph, graph.texts(names)).at(columnIn(table, Label)).name()},
            {"scores", Float, {"objects"}, columnIn(table, Score).as(Float).name()},
            {"boxes",
             Float,
             {"objects", 4},
             joined({origins, table.sliced(1, Right, Bottom + 1) - origins}, 1).as(Float).name()}}};
    return {std::move(graph), ends};
}

} // namespace pupil
