#include "core/vision/export/onnx_export.h"

#include "core/base/files.h"
#include "core/nn/int8_weights.h"
#include "core/output/overwrite.h"
#include "core/report/render.h"
#include "core/task/task_definition.h"

#include <QDir>
#include <QJsonArray>

namespace pupil {
namespace {

/// What rounding the weights costs on the validation images of the model's run.
Summary costOfInt8(const OnnxSource& source, Job& job) {
    const auto& [exact, rounded, run, classes, make] = source;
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
void writePage(const QString& folder, const QStringList& classes, const QByteArray& model) {
    makeFolder(folder);
    writeFile(folder + "/model.js",
              "const classes = " + compactText(QJsonArray::fromStringList(classes)).toUtf8() +
                  ";\nconst modelInBase64 = \"" + model.toBase64() + "\";\n");
    writeFile(folder + "/index.html", render("web.html", {}).toUtf8());
}

} // namespace

Summary writeOnnx(const OnnxSource& source, const ExportRequest& request, Job& job) {
    const bool isPage = request.format == ExportRequest::Format::Web;
    if (isPage) {
        requireNewFolder(request.path);
    }
    Summary summary = request.hasInt8Weights ? costOfInt8(source, job) : Summary();
    job.report(tr("Writing the graph"));
    CheckedOnnx own = source.make();
    own.metadata["classes"] = compactText(QJsonArray::fromStringList(source.classes));
    if (request.isWhole()) {
        own.metadata["input"] = "uint8 RGB, upright and of any size, as height x width x 3";
    }
    if (request.hasInt8Weights) {
        storeAsInt8(own.model.graph);
    } else {
        summary.lines << fill(
            request.isWhole()
                ? tr("On the same pixels, its network's answers differ from Pupil's by at most %1.")
                : tr("Its answers differ from Pupil's by at most %1."),
            own.difference);
    }
    const QByteArray file = onnxBytes(own.model.graph, own.model.ends, own.metadata);
    isPage ? writePage(request.path, source.classes, file) : writeFile(request.path, file);
    summary.json["path"] = request.path;
    summary.json["max_difference"] = own.difference;
    summary.lines.prepend(fill(tr("Wrote %1"), QDir::toNativeSeparators(request.path)));
    if (isPage) {
        summary.lines << tr("Open its index.html, or put the folder on any web server.");
        return summary;
    }
    for (const auto& [key, code] : {std::pair("python", own.python), std::pair("cpp", own.cpp)}) {
        if (!code.isEmpty()) {
            summary.json[key] = code;
            summary.lines << u'\n' + code;
        }
    }
    return summary;
}

} // namespace pupil
