#pragma once

#include "tests/support/fixtures.h"

namespace pupil::test {

struct DrawnObjects {
    cv::Mat pixels;
    QList<NamedBox> boxes;
};

/// Red discs and blue squares of about `side` pixels, which do not touch, on a mottled ground.
[[nodiscard]] DrawnObjects drawObjects(QSize size, int seed, int side = 18);
/// As images/N.png, with YOLO files in labels/ for the first `annotated`.
void putObjects(const Folder& folder, int count, int annotated, QSize size = {96, 64}, int side = 18);

struct DrawnCells {
    cv::Mat pixels;
    cv::Mat1w numbers; ///< From 1, and 0 for the ground.
};

/// Red discs of about `side` pixels with darker rims, in pairs that touch, on a mottled ground.
[[nodiscard]] DrawnCells drawCells(QSize size, int seed, int side = 16);
/// As images/N.png, with label images in masks/ for the first `annotated`.
void putCells(const Folder& folder, int count, int annotated, QSize size = {96, 64}, int side = 16);
/// A grey plate of 128 pixels with a red flaw.
[[nodiscard]] cv::Mat plateWith(int seed, const cv::Rect& flaw);
/// As MVTec AD lays them out: good ones, and three flawed ones with their masks.
void putPlates(const Folder& parts);

/// Of masks, as "name area", with "!" after one that is no single object; or "?" if the image is not
/// annotated.
[[nodiscard]] QString masksText(const Dataset& dataset, const QString& path);

/// As "name left,top,width,height", to a tenth of a pixel, with "!" after a crowd; or "none", or "?" if the
/// image is not annotated.
[[nodiscard]] QString boxesText(const Dataset& dataset, const QString& path);

} // namespace pupil::test
