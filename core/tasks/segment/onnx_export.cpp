#include "core/tasks/segment/onnx_export.h"

#include "core/tasks/segment/whole_segmenter.h"
#include "core/vision/dense/dense_export.h"

namespace pupil {

CheckedOnnx segmenterOnnxOf(SegmentationNetwork& network, double threshold, const ExportRequest& request,
                            Job& job) {
    const SegmenterCard& card = network.card();
    const Framing& framing = card.framing;
    const bool takesAnySize = framing.tile > 0 && network.backbone().patch == 0;
    const int margin = takesAnySize ? 32 * ((card.margin + 31) / 32)
                                    : std::min(card.margin, std::min(framing.size, framing.rows()) / 4);
    const int side = 2 * margin + 320;
    Graph graph{.width = takesAnySize ? side : framing.size, .height = takesAnySize ? side : framing.rows()};
    const OnnxShapes shapes{
        .batchSize = 1,
        .planes = framing.exposure.planes(),
        .outputs = card.logits() + static_cast<int>(card.hasObjects ? SegmentationNetwork::objectOutputs : 0),
        .outputName = "outputs",
        .rowName = "pixels"};
    network.describe(graph, onnxInput);
    addRowsOfCells(graph, shapes.outputs);
    CheckedOnnx own = describedExport(card.backbone, card.classes, framing, request.path,
                                      request.isWhole() ? "whole_segmenter.py.inja" : "segmenter.py.inja",
                                      {{"width", graph.width},
                                       {"height", graph.height},
                                       {"has_objects", card.hasObjects},
                                       {"threshold", threshold},
                                       {"margin", margin},
                                       {"stretches", framing.exposure.stretches},
                                       {"size", framing.size}});
    own.difference =
        checkedDifference(graph, shapes, job, [&](const cv::Mat& input, const at::Tensor& theirs) {
            const at::NoGradGuard noGradients;
            const at::Tensor ours =
                enlarged(network.forward(network.inputOf({input}), {}), {graph.width, graph.height})[0]
                    .flatten(1)
                    .t()
                    .cpu();
            return (theirs - ours).abs() / ours.abs().max().clamp_min(1);
        });
    if (request.isWhole()) {
        own.model = wholeGraphOf(network);
        return own;
    }
    own.model.ends = endsOf(graph, shapes);
    own.model.graph = std::move(graph);
    own.metadata["output"] = card.hasObjects
                                 ? "a row for each pixel: the logits of the background and the classes, that "
                                   "of its centrality, the asinh of a quarter of the way to its centroid in "
                                   "x and y, and the log of a quarter of the radius"
                                 : "a row for each pixel: the logits of the classes";
    return own;
}

} // namespace pupil
