#pragma once

// A model for other programs.

#include "core/task/predictor.h"
#include "core/vision/classifier.h"

namespace pupil {

inline constexpr int fixedBatchLimit = 4096;

/// Writes the file only if it passes the ONNX checker and OpenCV's DNN module gets Pupil's probabilities from
/// it on some drawn images. Returns the largest difference. With no batch size, the file takes any.
double exportOnnx(const Classifier& classifier, const QString& path, std::optional<int> batchSize, Job& job);

/// The weights under timm's names, and nothing about the images that they came from.
void exportWeights(const Classifier& classifier, const QString& path);

/// Any kind of export, with short programs that use the file.
[[nodiscard]] Summary exportClassifier(const Classifier& classifier, const ExportRequest& request, Job& job);

} // namespace pupil
