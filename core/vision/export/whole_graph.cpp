// Resizing is linear along each axis, so it is a product with a matrix, which the graph works out from the
// image's size. The steps are those of shrink() and Pipeline::apply(): ONNX's own Resize would change more
// than one answer in a hundred.

#include "core/vision/export/whole_graph.h"

#include "core/nn/term.h"

#include <numbers>

namespace pupil {
namespace {

using enum Graph::Type;

Term columnOf(const Term& values) {
    return values.shaped({-1, 1});
}

Term productOf(const Term& left, const Term& right) {
    return left.through("MatMul", {right.name()});
}

Term inFloats(const Term& value, const char* operation) {
    return value.as(Float).through(operation).as(Double);
}

Term sumsOfRows(Graph& graph, const Term& matrix) {
    return matrix.through("ReduceSum", {graph.wholes({1})});
}

/// `to` x `from`: the share of each old pixel in each new one.
Term averaging(const Term& from, const Term& to) {
    const Term ratio = from / to;
    const Term starts = columnOf(to.counted()) * ratio;
    const Term pixels = from.counted();
    return ((starts + ratio).atMost(pixels + 1) - starts.atLeast(pixels)).atLeast(0) / ratio;
}

/// `length` x `length`, with the image mirrored beyond its ends.
Term blurring(Graph& graph, const Term& length, const Term& ratio) {
    const Term variance = ((ratio * ratio - 1) / 12).atLeast(1e-6);
    const Term reach = (inFloats(variance, "Sqrt") * 2.5).ceiling();
    const auto bell = [&](const Term& distance) {
        const Term square = distance * distance;
        return inFloats((square / variance * -0.5).atLeast(-50), "Exp") * square.isBelow(reach * reach + 0.5);
    };
    const Term from = length.counted();
    const Term to = columnOf(from);
    const Term last = length - 1;
    const Term weights =
        bell(to - from) + bell(to + from) * from.atMost(1) + bell(last * 2 - to - from) * from.isBelow(last);
    return weights / sumsOfRows(graph, weights);
}

/// `size` x `length`, in floats. `shown` is the part of the length, about its middle, that the input shows.
Term resampling(Graph& graph, const Term& length, const Term& shown, int size, bool pads) {
    const Term to = inFloats(length.number(size) / shown, "Round").atLeast(1).atMost(length);
    const Term halvings = (inFloats((length + 0.5) / to, "Log") / std::numbers::ln2 - 1).floor().atLeast(0);
    const Term halved = ((length + 0.5) / inFloats(halvings * std::numbers::ln2, "Exp")).floor();

    Term places =
        (columnOf(length.number(size).counted()) - (size - 1) / 2.0) * (to * shown / size) + (to - 1) / 2;
    places = pads ? places : places.atLeast(0).atMost(to - 1);
    const Term interpolation = ((places - to.counted()).through("Abs") * -1 + 1).atLeast(0);
    const Term shrinking =
        productOf(averaging(halved, to).as(Float), blurring(graph, halved, halved / to).as(Float));
    const Term owners = ((length.counted() + 0.5) * (halved / length)).as(Whole);
    const Term spread = shrinking.through("Gather", {owners.name()}, {{"axis", int64_t{1}}});
    return productOf(interpolation.as(Float), spread / sumsOfRows(graph, spread));
}

/// The pixels that are read along one side.
struct Span {
    Term length;    ///< Of one tile, or of the region.
    Term positions; ///< A row for each tile.
};

/// As regionIn() and Framing::tilesIn().
Span spanOf(const Term& side, const Framing& framing, bool isVertical) {
    const QRectF region = framing.region.isNull() ? QRectF(0, 0, 1, 1) : framing.region;
    const auto inPixels = [&](double number) {
        return isInPixels(region) ? side.number(qRound(number)) : (side * number + 0.5).floor();
    };
    Term first = inPixels(isVertical ? region.y() : region.x());
    Term length = inPixels(isVertical ? region.height() : region.width());
    if (!isInPixels(region)) {
        first = first.atMost(side - 1);
        length = length.atLeast(1).atMost(side - first);
    }
    if (framing.tile == 0) {
        return {length, (length.counted() + first).shaped({1, -1})};
    }
    const Term tile = length.atMost(isVertical ? framing.tileHeight() : framing.tile);
    const Term gaps = ((length - tile) / (tile - (tile / 16).floor())).ceiling();
    const Term starts = (columnOf((gaps + 1).counted()) * (length - tile) / gaps.atLeast(1)).floor();
    return {tile, starts + first + tile.counted()};
}

/// Views x 3 x rows x columns, from 0 to 1.
std::string viewsIn(Graph& graph, const Term& image, const Framing& framing) {
    const Term sides = image.through("Shape").as(Double);
    const auto spanAlong = [&](int64_t axis) {
        return spanOf(sides.through("Gather", {graph.wholes({axis})}).through("Squeeze"), framing, axis == 0);
    };
    const Span down = spanAlong(0);
    const Span across = spanAlong(1);
    const Term aspect = across.length / down.length / framing.aspect();
    const auto shownOf = [&](const Term& ratio) {
        if (framing.resize == Resize::Squish) {
            return ratio.number(1);
        }
        return framing.resize == Resize::Crop ? ratio.atMost(1) : ratio.atLeast(1);
    };
    const bool pads = framing.resize == Resize::Pad;
    const Term vertical = resampling(graph, down.length, shownOf(aspect), framing.rows(), pads);
    const Term horizontal =
        resampling(graph, across.length, shownOf(aspect.number(1) / aspect), framing.size, pads);
    const Term tiles = image.through("Gather", {down.positions.as(Whole).name()})
                           .through("Gather", {across.positions.as(Whole).name()}, {{"axis", int64_t{2}}})
                           .through("Transpose", {}, {{"perm", Graph::Numbers{0, 2, 4, 1, 3}}})
                           .as(Float);
    return productOf(productOf(vertical, tiles), horizontal.through("Transpose"))
        .shaped({-1, 3, framing.rows(), framing.size})
        .through("Round")
        .through("Div", {graph.constant({1}, {255})})
        .name();
}

/// As conclude() and Policy::rule().
void addDecision(Graph& graph, const Term& probabilities, const ModelCard& card,
                 std::vector<OnnxValue>& outputs) {
    Graph::Texts names;
    std::ranges::transform(card.classes, std::back_inserter(names), &QString::toStdString);
    if (card.threshold) {
        const Term reaches = (probabilities.isBelow(*card.threshold) - 1).as(Truth);
        outputs.push_back(
            {"labels", Text, {"labels"}, graph.add("Compress", {graph.texts(names), reaches.name()})});
        return;
    }
    const Policy& policy = card.policy;
    Term eligible = probabilities;
    std::optional<OnnxValue> alarm;
    if (policy.hasGoal()) {
        std::vector<double> marks(names.size());
        for (const int label : policy.watched) {
            marks[label] = 1;
        }
        const Term watched(graph, graph.doubles({std::ssize(marks)}, marks));
        const Term isCalm = (probabilities * watched).through("ReduceSum").isBelow(policy.threshold);
        eligible = (probabilities + 1) * (watched - isCalm).through("Abs");
        alarm = {"alarm", Truth, {1}, (isCalm - 1).as(Truth).name()};
    }
    const Term best = eligible.through("ArgMax");
    const Term isUnsure = probabilities.through("Gather", {best.name()}).isBelow(policy.unsureBelow);
    const Term position = best.as(Double).atLeast(isUnsure * static_cast<double>(names.size())).as(Whole);
    names.emplace_back(unsureLabel);
    outputs.push_back({"label", Text, {1}, graph.add("Gather", {graph.texts(names), position.name()})});
    if (alarm) {
        outputs.push_back(*alarm);
    }
}

} // namespace

bool canBeWhole(const ModelCard& card) {
    const Exposure& exposure = card.framing.exposure;
    return !exposure.range && exposure.channels.isEmpty() && exposure.stack == StackView();
}

std::pair<Graph, OnnxEnds> wholeGraphOf(const Classifier& classifier) {
    const ModelCard& card = classifier.card();
    if (!canBeWhole(card)) {
        throw Error(
            tr("A whole graph takes 8-bit RGB, and this model reads more bits, chosen channels or stacks."),
            tr("Export a plain ONNX file. The Python that comes with it reads such images."),
            Error::Kind::Unsupported);
    }
    Graph graph;
    OnnxEnds ends{.inputs = {{"image", Byte, {"height", "width", 3}}}};
    const std::string views = viewsIn(graph, {graph, "image"}, card.framing);
    graph = classifier.graph(views, graph);
    const Term answers = Term(graph, graph.nodes.back().output).shaped({-1});
    ends.outputs.push_back(
        {card.scale ? "value" : "probabilities", Float, {card.classes.size()}, answers.name()});
    if (!card.scale) {
        addDecision(graph, answers.as(Double), card, ends.outputs);
    }
    return {std::move(graph), ends};
}

} // namespace pupil
