#include "core/tasks/detect/onnx_export.h"

#include "core/base/files.h"
#include "core/base/json_lists.h"
#include "core/nn/onnx/onnx_file.h"
#include "core/report/render.h"
#include "core/task/matrices.h"
#include "core/tasks/detect/finder.h"

#include <QFileInfo>
#include <QJsonDocument>

#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

constexpr int64_t cornerCount = DetectionNetwork::sides;

/// Ends with a row for each cell: its corners, and then its scores.
Graph cellGraphOf(const DetectionNetwork& network) {
    const DetectorCard& card = network.card();
    Graph graph{.width = card.framing.size, .height = card.framing.rows()};
    const std::string maps = network.describe(graph, onnxInput);
    graph.add("Transpose",
              {graph.add("Reshape", {maps, graph.wholes({cornerCount + card.classes.size(), -1})})},
              {{"perm", Graph::Numbers{1, 0}}});
    return graph;
}

/// From there to a row for each object: left, top, width, height, score and class.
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

/// The largest difference of a score, or of a corner as a share of the input's side.
double differenceOf(const QByteArray& cellFile, const std::shared_ptr<DetectionNetwork>& network, Job& job) {
    const Framing& framing = network->card().framing;
    cv::dnn::Net net = cv::dnn::readNetFromONNX(cellFile.constData(), cellFile.size());
    Finder finder(network);
    double largest = 0;
    constexpr int images = 2;
    for (int number = 0; number < images; ++number) {
        job.report(tr("Checking the export"), number, images);
        cv::Mat blotches(8 << number, 8 << number, CV_8UC3);
        cv::RNG(number + 1).fill(blotches, cv::RNG::UNIFORM, cv::Scalar::all(0), cv::Scalar::all(256));
        cv::resize(blotches, blotches, {framing.size, framing.rows()}, 0, 0, cv::INTER_CUBIC);
        net.setInput(cv::dnn::blobFromImage(blotches, 1.0 / 255));
        const cv::Mat theirs = net.forward();
        const at::Tensor ours = finder.decodedOf(blotches).flatten(1).t().cpu();
        const at::Tensor gaps = (asTensor(theirs) - ours).abs();
        gaps.slice(1, 0, cornerCount).div_(ours.slice(1, 0, cornerCount).abs().clamp_min(framing.size));
        largest = std::max(largest, gaps.nan_to_num(1).max().item<double>());
    }
    return largest;
}

} // namespace

Summary exportDetector(const std::shared_ptr<DetectionNetwork>& network, double threshold,
                       const QString& path, Job& job) {
    const DetectorCard& card = network->card();
    job.report(tr("Writing the graph"));
    Graph graph = cellGraphOf(*network);
    OnnxShapes shapes{.batchSize = 1,
                      .outputs = static_cast<int>(cornerCount + card.classes.size()),
                      .outputName = "objects",
                      .rowName = "objects"};
    const double difference = differenceOf(onnxBytes(graph, shapes, {}), network, job);
    if (constexpr double allowed = 2e-3; difference > allowed) {
        throw Error(fill(tr("The export was not written, because its answers differ from Pupil's by %1."),
                         difference),
                    tr("Use the model through Pupil's command line, and report this."), Error::Kind::Failure);
    }
    addSelection(graph, threshold, card.repeatIou,
                 int64_t{network->cells().width()} * network->cells().height());
    shapes.outputs = cornerCount + 2;

    const auto listText = [](const QStringList& texts) {
        return QString::fromUtf8(QJsonDocument(toJsonArray(texts)).toJson(QJsonDocument::Compact));
    };
    QJsonObject metadata{
        {"model", card.backbone},
        {"classes", listText(card.classes)},
        {"threshold", QString::number(threshold)},
        {"overlap", toText(card.framing.overlap)},
        {"input", "float32 RGB from 0 to 1, as 1 x 3 x height x width; the graph normalises it"},
        {"output", "a row for each object: left, top, width and height in the input's pixels, its "
                   "score and its class's position"}};
    for (const QJsonObject framing = toJson(card.framing); const QString& key : framing.keys()) {
        if (framing[key].isString() || framing[key].isDouble()) {
            metadata[key] = framing[key].toVariant().toString();
        }
    }
    writeFile(path, onnxBytes(graph, shapes, metadata));
    const Exposure& exposure = card.framing.exposure;
    const QString snippet = render(
        "detector.py.inja", {{"path", listText({QFileInfo(path).absoluteFilePath()}).sliced(1).chopped(1)},
                             {"classes", listText(card.classes)},
                             {"width", card.framing.size},
                             {"height", card.framing.rows()},
                             {"tile", card.framing.tile},
                             {"tile_height", card.framing.tileHeight()},
                             {"overlap", card.framing.overlap},
                             {"repeat_overlap", card.repeatIou},
                             {"is_plain", !exposure.range && exposure.channels.isEmpty()}});
    return {.json = {{"path", path}, {"max_difference", difference}, {"python", snippet}},
            .lines = {fill(tr("Wrote %1"), path),
                      fill(tr("Its answers differ from Pupil's by at most %1."), difference),
                      u'\n' + snippet}};
}

} // namespace pupil
