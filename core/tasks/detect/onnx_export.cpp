#include "core/tasks/detect/onnx_export.h"

#include "core/tasks/detect/finder.h"
#include "core/tasks/detect/whole_detector.h"
#include "core/vision/dense/dense_export.h"

namespace pupil {
namespace {

constexpr int64_t cornerCount = DetectionNetwork::sides;

/// From a row for each cell, with its corners and then its scores, to a row for each object: left, top,
/// width, height, score and class.
void addSelection(Graph& graph, double threshold, double repeatIou, int64_t cells) {
    const std::string rows = graph.nodes.back().output;
    const auto columns = [&](const std::string& table, int64_t first, int64_t end) {
        return graph.add("Slice", {table, graph.wholes({first}), graph.wholes({end}), graph.wholes({1})});
    };
    const auto asBatch = [&](const std::string& table) {
        return graph.add("Unsqueeze", {table, graph.wholes({0})});
    };
    const std::string corners = columns(rows, 0, cornerCount);
    const std::string scores =
        asBatch(graph.add("Transpose", {columns(rows, cornerCount, std::numeric_limits<int>::max())},
                          {{"perm", Graph::Numbers{1, 0}}}));
    const std::string kept = graph.add(
        "NonMaxSuppression", {asBatch(corners), scores, graph.wholes({cells}),
                              graph.constant({1}, {static_cast<float>(repeatIou)}),
                              graph.constant({1}, {static_cast<float>(std::max(threshold, leastScore))})});
    const std::string boxes = graph.add("GatherND", {corners, columns(kept, 2, 3)});
    const std::string origins = columns(boxes, 0, 2);
    graph.add("Concat",
              {origins, graph.add("Sub", {columns(boxes, 2, 4), origins}),
               graph.add("Unsqueeze", {graph.add("GatherND", {scores, kept}), graph.wholes({1})}),
               graph.add("Cast", {columns(kept, 1, 2)}, {{"to", int64_t{1}}})},
              {{"axis", int64_t{1}}});
}

} // namespace

CheckedOnnx detectorOnnxOf(const std::shared_ptr<DetectionNetwork>& network, double threshold,
                           const ExportRequest& request, Job& job) {
    const DetectorCard& card = network->card();
    CheckedOnnx own = describedExport(card.backbone, card.classes, card.framing, request.path,
                                      request.isWhole() ? "whole_detector.py.inja" : "detector.py.inja",
                                      {{"width", card.framing.size},
                                       {"height", card.framing.rows()},
                                       {"tile_height", card.framing.tileHeight()},
                                       {"overlap", card.framing.overlap},
                                       {"repeat_overlap", card.repeatIou}});
    own.metadata["threshold"] = QString::number(threshold);
    own.metadata["overlap"] = toText(card.framing.overlap);
    Graph graph{.width = card.framing.size, .height = card.framing.rows()};
    OnnxShapes shapes{.batchSize = 1,
                      .outputs = static_cast<int>(cornerCount + card.classes.size()),
                      .outputName = "objects",
                      .rowName = "objects"};
    network->describe(graph, onnxInput);
    addRowsOfCells(graph, shapes.outputs);
    Finder finder(network);
    // Of a score, or of a corner as a share of the input's side.
    own.difference =
        checkedDifference(graph, shapes, job, [&](const cv::Mat& input, const at::Tensor& theirs) {
            const at::Tensor ours = finder.decodedOf(input).flatten(1).t().cpu();
            const at::Tensor gaps = (theirs - ours).abs();
            gaps.slice(1, 0, cornerCount).div_(ours.slice(1, 0, cornerCount).abs().clamp_min(graph.width));
            return gaps;
        });
    if (request.isWhole()) {
        own.model = wholeGraphOf(*network, threshold);
        return own;
    }
    addSelection(graph, threshold, card.repeatIou,
                 int64_t{network->cells().width()} * network->cells().height());
    shapes.outputs = cornerCount + 2;
    own.model.ends = endsOf(graph, shapes);
    own.model.graph = std::move(graph);
    own.metadata["output"] = "a row for each object: left, top, width and height in the input's pixels, its "
                             "score and its class's position";
    return own;
}

} // namespace pupil
