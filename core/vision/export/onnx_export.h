#pragma once

// What the ONNX exports of all models of images share.

#include "core/nn/onnx/onnx_file.h"
#include "core/task/predictor.h"

#include <QJsonDocument>

namespace pupil {

[[nodiscard]] QString compactText(const auto& json) {
    return QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
}

struct CheckedOnnx {
    OnnxModel model;
    QJsonObject metadata;  ///< Texts.
    double difference = 0; ///< The largest between its network's answers in OpenCV and Pupil's.
    QString python;
    QString cpp; ///< May be empty.
};

struct OnnxSource {
    const Predictor& exact;
    const Predictor& exported; ///< With int8 weights, if those are asked for.
    QString run;
    QStringList classes;
    std::function<CheckedOnnx()> make; ///< Of `exported`.
};

/// Writes the file or the page.
[[nodiscard]] Summary writeOnnx(const OnnxSource& source, const ExportRequest& request, Job& job);

} // namespace pupil
