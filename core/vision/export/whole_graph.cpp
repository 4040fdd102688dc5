#include "core/vision/export/whole_graph.h"

#include "core/vision/export/image_input.h"

namespace pupil {
namespace {

using enum Graph::Type;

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
    const Term size = side.number(isVertical ? framing.rows() : framing.size);
    if (framing.tile == 0) {
        return {.first = first.column(), .length = length, .size = size};
    }
    const Term tile = length.atMost(isVertical ? framing.tileHeight() : framing.tile);
    const Term gaps = ((length - tile) / (tile - (tile / 16).floor())).ceiling();
    const Term starts = ((gaps + 1).counted().column() * (length - tile) / gaps.atLeast(1)).floor();
    return {.first = starts + first, .length = tile, .size = size};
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

OnnxModel wholeGraphOf(const Classifier& classifier) {
    const ModelCard& card = classifier.card();
    const Framing& framing = card.framing;
    Graph graph;
    const ImageInput image(graph, framing.exposure);
    const Span down = spanOf(image.height(), framing, true);
    const Span across = spanOf(image.width(), framing, false);
    const Term views =
        image.tiles(down, across, framing.resize).shaped({-1, 3, framing.rows(), framing.size});
    graph = classifier.graph(views.name(), graph);
    const Term answers = Term(graph, graph.nodes.back().output).shaped({-1});
    OnnxEnds ends{.inputs = {ImageInput::declaration()}};
    ends.outputs.push_back(
        {card.scale ? "value" : "probabilities", Float, {card.classes.size()}, answers.name()});
    if (!card.scale) {
        addDecision(graph, answers.as(Double), card, ends.outputs);
    }
    return {std::move(graph), ends};
}

} // namespace pupil
