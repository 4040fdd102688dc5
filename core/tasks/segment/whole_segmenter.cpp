#include "core/tasks/segment/whole_segmenter.h"

#include "core/tasks/segment/stitching.h"
#include "core/vision/export/image_input.h"

namespace pupil {
namespace {

using enum Graph::Type;

/// The windows along one side, as in maskWindowsIn(). A loop's results must all have one shape, so each
/// window answers for as many pixels as the longest core has, and the rest are dropped afterwards.
class WindowRow {
public:
    WindowRow(const Term& side, const SegmenterCard& card, int size)
        : m_side(side), m_size(size), m_grid(windowGridOf(card)),
          m_cells(isWhole() ? side.number(1) : (side / m_grid.cell).ceiling()),
          m_count(((m_cells / m_grid.core).ceiling() * m_cells.reaches(m_grid.core + 2 * m_grid.margin + 1))
                      .atLeast(1)),
          m_longest(isWhole() ? side : (pixelAt((m_cells / m_count).ceiling()) + 1).atMost(side)) {}

    [[nodiscard]] const Term& count() const { return m_count; }
    [[nodiscard]] const Term& longest() const { return m_longest; }

    [[nodiscard]] Span spanOf(const Term& number) const {
        if (isWhole()) {
            return {.first = m_side.number(0), .length = m_side, .size = m_side.number(m_size)};
        }
        const Term first = (coreCell(number) - m_grid.margin).atLeast(0);
        const Term end = (coreCell(number + 1) + m_grid.margin).atMost(m_cells);
        return {.first = pixelAt(first),
                .length = pixelAt(end) - pixelAt(first),
                .size = (end - first) * m_grid.grain};
    }

    /// longest() x `cells`: from the cells of a window's map to its pixels, as in overArea().
    [[nodiscard]] Term enlarging(const Term& number, const Span& span, const Term& shown,
                                 const Term& cells) const {
        const Term pixels = m_longest.counted().column() + pixelAt(coreCell(number));
        const Term shares = ((pixels + 0.5 - span.first) / span.length - 0.5) / shown + 0.5;
        return interpolation((shares * cells - 0.5).atLeast(0).atMost(cells - 1), cells);
    }

    /// For each of the image's pixels, its place among the windows' answers.
    [[nodiscard]] Term places() const {
        const Term pixels = m_side.counted();
        const Term windows =
            pixels.column().reaches(pixelAt(coreCell(m_count.counted()))).sumsOfRows().shaped({-1}) - 1;
        return windows * m_longest + pixels - pixelAt(coreCell(windows));
    }

private:
    [[nodiscard]] bool isWhole() const { return m_grid.cell == 0; }
    [[nodiscard]] Term coreCell(const Term& number) const { return (number * m_cells / m_count).floor(); }
    [[nodiscard]] Term pixelAt(const Term& cell) const { return (cell * m_grid.cell).ceiling(); }

    Term m_side;
    int m_size;
    WindowGrid m_grid;
    Term m_cells;
    Term m_count;
    Term m_longest;
};

} // namespace

OnnxModel wholeGraphOf(const SegmentationNetwork& network) {
    const SegmenterCard& card = network.card();
    const Framing& framing = card.framing;
    const Resize resize = framing.tile > 0 ? Resize::Squish : framing.resize;
    Graph graph = framing.tile > 0 ? Graph() : Graph{.width = framing.size, .height = framing.rows()};
    const ImageInput image(graph, framing.exposure);
    const WindowRow rows(image.height(), card, framing.rows());
    const WindowRow columns(image.width(), card, framing.size);
    const Term answers = (rows.count() * columns.count()).loop([&](const Term& number) {
        const Term row = (number / columns.count()).floor();
        const Term column = number - row * columns.count();
        const Span down = rows.spanOf(row);
        const Span across = columns.spanOf(column);
        const Term logits(graph, network.describeCells(graph, image.window(down, across, resize).name()));
        const Term vertical =
            rows.enlarging(row, down, down.shownBeside(across, resize), logits.lengthAlong(2));
        const Term horizontal =
            columns.enlarging(column, across, across.shownBeside(down, resize), logits.lengthAlong(3));
        return vertical.times(logits)
            .times(horizontal.through("Transpose"))
            .through("ArgMax", {}, {{"axis", int64_t{1}}, {"keepdims", int64_t{0}}})
            .as(Byte);
    });
    const auto lengthOf = [](const Term& term) { return term.shaped({1}).as(Whole).name(); };
    const std::string shape = graph.add("Concat",
                                        {lengthOf(rows.count()), lengthOf(columns.count()),
                                         lengthOf(rows.longest()), lengthOf(columns.longest())},
                                        {{"axis", int64_t{0}}});
    const Term mosaic = answers.through("Reshape", {shape})
                            .through("Transpose", {}, {{"perm", Graph::Numbers{0, 2, 1, 3}}})
                            .through("Flatten", {}, {{"axis", int64_t{2}}});
    const Term mask = mosaic.at(rows.places()).at(columns.places(), 1);
    const OnnxEnds ends{.inputs = {ImageInput::declaration()},
                        .outputs = {{"mask", Byte, {"height", "width"}, mask.name()}}};
    return {std::move(graph), ends};
}

} // namespace pupil
