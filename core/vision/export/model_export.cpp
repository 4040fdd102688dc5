#include "core/vision/export/model_export.h"

#include "core/base/files.h"
#include "core/nn/int8_weights.h"
#include "core/nn/onnx/onnx_file.h"
#include "core/output/overwrite.h"
#include "core/report/render.h"
#include "core/task/task_definition.h"
#include "core/training/setting.h"
#include "core/vision/export/onnx_check.h"
#include "core/vision/export/snippets.h"
#include "core/vision/export/whole_graph.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace pupil {
namespace {

QString compactText(const auto& json) {
    return QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
}

/// What a program needs to feed either kind of file and read its answers. The values are strings.
QJsonObject metadataOf(const ModelCard& card) {
    QJsonObject metadata{{"model", card.backbone},
                         {"head", keyOf(headChoices, card.head)},
                         {"classes", compactText(QJsonArray::fromStringList(card.classes))}};
    for (const QJsonObject framing = toJson(card.framing); const QString& key : framing.keys()) {
        if (framing[key].isString() || framing[key].isDouble()) {
            metadata[key] = framing[key].toVariant().toString();
        }
    }
    if (card.policy.isSet()) {
        metadata["decision"] = compactText(toJson(card.policy, card.classes));
    }
    if (card.threshold) {
        metadata["threshold"] = QString::number(*card.threshold);
    }
    return metadata;
}

/// The file, and its largest difference from Pupil's answers.
std::pair<QByteArray, double> checkedFile(const Classifier& classifier, const ExportRequest& request,
                                          Job& job) {
    const std::optional<int> batchSize = request.batchSize;
    requireWithin(tr("batch size"), batchSize, 1, fixedBatchLimit);
    const ModelCard& card = classifier.card();
    if (batchSize && card.framing.tile > 0) {
        throw Error(tr("The batch of a model of tiles is the tiles of one image, so it cannot be fixed."),
                    tr("Leave the batch size open."), Error::Kind::Unsupported);
    }
    job.report(tr("Writing the graph"));
    const auto stored = [&](Graph graph) {
        if (request.hasInt8Weights) {
            storeAsInt8(graph);
        }
        return graph;
    };
    const Graph graph = classifier.graph(onnxInput);
    QJsonObject metadata = metadataOf(card);
    const int planes = card.framing.exposure.planes();
    metadata["input"] =
        fill("float32 %1 from 0 to 1, as batch x %2 x height x width; the graph normalises it",
             QString(planes == 3 ? "RGB" : "channels"), planes);
    const auto fileFor = [&](const Graph& own, std::optional<int> batch) {
        OnnxShapes shapes{.batchSize = batch,
                          .poolsBatch = card.framing.tile > 0,
                          .planes = planes,
                          .outputs = static_cast<int>(card.classes.size())};
        shapes.outputName = card.scale ? "values" : shapes.outputName;
        return onnxBytes(own, shapes, metadata);
    };
    // OpenCV cannot run a whole graph, so it checks the network within.
    const auto whole = request.format == ExportRequest::Format::Onnx
                           ? std::nullopt
                           : std::optional(wholeGraphOf(classifier));
    // A fixed batch changes only the declared shapes, and a large one would make the check slow.
    const double difference = checkOnnx(fileFor(graph, {}), classifier, job);
    if (!whole) {
        return {fileFor(stored(graph), batchSize), difference};
    }
    metadata["input"] = "uint8 RGB, upright and of any size, as height x width x 3";
    return {onnxBytes(stored(whole->first), whole->second, metadata), difference};
}

/// What rounding the weights costs on the validation images of the model's run.
Summary costOfInt8(const Classifier& exact, const Classifier& rounded, Job& job) {
    const QString& run = exact.card().provenance.run;
    const DataPointer data = run.isEmpty() ? nullptr : exact.task().readData(run, job);
    const Metrics before = data ? exact.validate(*data, {}, job).headline : Metrics();
    if (before.count == 0) {
        throw Error(
            tr("An int8 file is measured on the model's validation images, and those are not at hand."),
            tr("Export it on the computer that trained it, or without int8."), Error::Kind::Missing);
    }
    const Metrics after = rounded.validate(*data, {}, job).headline;
    return {
        .json = {{"int8", QJsonObject{{"metric", before.measure.key},
                                      {"images", before.count},
                                      {"before", before.score},
                                      {"after", after.score}}}},
        .lines = {fill(tr("With int8 weights: %1 on the %2 validation images, against %3 with all digits."),
                       namedScoreText(after), before.count, scoreText(before))}};
}

/// The model is a script, because a page that is opened from a disk may read no other kind of file.
void writePage(const QString& folder, const ModelCard& card, const QByteArray& model) {
    makeFolder(folder);
    writeFile(folder + "/model.js",
              "const classes = " + compactText(QJsonArray::fromStringList(card.classes)).toUtf8() +
                  ";\nconst modelInBase64 = \"" + model.toBase64() + "\";\n");
    writeFile(folder + "/index.html", render("web.html", {}).toUtf8());
}

} // namespace

double exportOnnx(const Classifier& classifier, const QString& path, std::optional<int> batchSize, Job& job) {
    const auto [file, difference] = checkedFile(classifier, {.batchSize = batchSize}, job);
    writeFile(path, file);
    return difference;
}

void exportWeights(const Classifier& classifier, const QString& path) {
    if (classifier.card().architecture().reading != Reading::Whole) {
        throw Error(tr("timm has no network like this one, which reads tiles or patches."),
                    tr("Export it as ONNX."), Error::Kind::Unsupported);
    }
    const ModelCard& card = classifier.card();
    QJsonObject metadata = metadataOf(card);
    metadata["format"] = "pt";
    if (!card.ensemble.isEmpty()) {
        metadata["ensemble"] = compactText(toJson(card.ensemble));
    }
    if (card.scale) {
        metadata["value_mean"] = QString::number(card.scale->centre, 'g', 17);
        metadata["value_deviation"] = QString::number(card.scale->deviation, 'g', 17);
    }
    for (const auto& [key, values] :
         {std::pair("mean", card.normalisation.mean), std::pair("std", card.normalisation.deviation)}) {
        metadata[key] = compactText(QJsonArray{values[0], values[1], values[2]});
    }
    writeFile(path, classifier.weightBytes(metadata));
}

Summary exportClassifier(const Classifier& classifier, const ExportRequest& request, Job& job) {
    using enum ExportRequest::Format;
    const auto& [format, path, batchSize, hasInt8Weights] = request;
    Summary summary{.json = {{"path", path}},
                    .lines = {fill(tr("Wrote %1"), QDir::toNativeSeparators(path))}};
    const auto show = [&](const char* key, const QString& snippet) {
        summary.json[key] = snippet;
        summary.lines << u'\n' + snippet;
    };
    if (format == Weights) {
        exportWeights(classifier, path);
        show("python", pythonForWeights(classifier.card(), path));
        return summary;
    }
    if (format == Web) {
        requireNewFolder(path);
    }
    const Classifier own = hasInt8Weights ? classifier.withInt8Weights() : classifier;
    const Summary cost = hasInt8Weights ? costOfInt8(classifier, own, job) : Summary();
    const auto [file, difference] = checkedFile(own, request, job);
    format == Web ? writePage(path, own.card(), file) : writeFile(path, file);
    summary.json["max_difference"] = difference;
    if (hasInt8Weights) {
        summary.json["int8"] = cost.json["int8"];
        summary.lines << cost.lines;
    } else {
        summary.lines << fill(
            format == Onnx
                ? tr("Its answers differ from Pupil's by at most %1.")
                : tr("On the same pixels, its network's answers differ from Pupil's by at most %1."),
            difference);
    }
    if (format == Web) {
        summary.lines << tr("Open its index.html, or put the folder on any web server.");
    } else if (format == Whole) {
        show("python", pythonForWhole(own.card(), path));
    } else {
        show("python", pythonForOnnx(own.card(), path, batchSize));
        if (!hasInt8Weights) {
            show("cpp", cppForOnnx(own.card(), path, batchSize));
        }
    }
    return summary;
}

} // namespace pupil
