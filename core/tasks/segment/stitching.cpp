#include "core/tasks/segment/stitching.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/task/matrices.h"
#include "core/task/prediction.h"
#include "core/tasks/segment/network.h"
#include "core/tasks/segment/parting.h"

#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

/// Along one side, in cells of the backbone's coarsest map. All windows lie on one grid of those, so that
/// each makes of a pixel what any other would.
struct Stretch {
    int first = 0;
    int coreFirst = 0;
    int coreEnd = 0;
    int end = 0;
};

QList<Stretch> stretchesAlong(int cells, int core, int margin) {
    if (cells <= core + 2 * margin) {
        return {{.coreEnd = cells, .end = cells}};
    }
    const int count = (cells + core - 1) / core;
    QList<Stretch> stretches;
    for (qint64 i = 0; i < count; ++i) {
        const auto first = static_cast<int>(i * cells / count);
        const auto end = static_cast<int>((i + 1) * cells / count);
        stretches.append({.first = std::max(0, first - margin),
                          .coreFirst = first,
                          .coreEnd = end,
                          .end = std::min(cells, end + margin)});
    }
    return stretches;
}

/// What a map over a window's input shows of an area of its image.
cv::Mat overArea(const cv::Mat& map, const MaskWindow& window, const QRect& area, int interpolation) {
    const cv::Matx33d toInput = Pipeline(window.framing).transformOf(window.part).matrix;
    const double across = 1.0 * map.cols / window.framing.size;
    const double down = 1.0 * map.rows / window.framing.rows();
    const cv::Matx33d toMap = cv::Matx33d(across, 0, -0.5, 0, down, -0.5, 0, 0, 1) * toInput *
                              cv::Matx33d(1, 0, area.x() + 0.5, 0, 1, area.y() + 0.5, 0, 0, 1);
    cv::Mat shown;
    cv::warpAffine(map, shown, toMap.get_minor<2, 3>(0, 0), {area.width(), area.height()},
                   interpolation | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    return shown;
}

/// Calls `take` for bands of an area, so that a large one takes little memory.
void forEachBand(const QRect& area, const std::function<void(const QRect&)>& take) {
    const int rows = std::max(1, (1 << 20) / std::max(1, area.width()));
    for (int top = area.top(); top <= area.bottom(); top += rows) {
        take(QRect(area.left(), top, area.width(), rows) & area);
    }
}

void addClasses(std::map<int, QList<Run>>& classes, const at::Tensor& logits, const MaskWindow& window) {
    forEachBand(window.core, [&](const QRect& band) {
        cv::Mat1f best(band.height(), band.width(), std::numeric_limits<float>::lowest());
        cv::Mat1i labels(best.size(), 0);
        for (int label = 0; label < logits.size(0); ++label) {
            const cv::Mat own = overArea(toMatrix(logits[label]), window, band, cv::INTER_LINEAR);
            labels.setTo(label, own > best);
            cv::max(best, own, best);
        }
        for (const auto& [label, mask] : masksIn(labels, band.topLeft())) {
            classes[label] += mask.runs;
        }
    });
}

/// Those whose centroids lie in the window's core, or so near that its neighbour may see them on this side.
QList<Box> objectsIn(const at::Tensor& outputs, const MaskWindow& window, QSize image) {
    const PartedObjects parted = partObjects(enlarged(outputs, window.input())[0]);
    cv::Mat1f owners;
    parted.owners.convertTo(owners, CV_32F);
    std::map<int, QList<Run>> runs;
    forEachBand(window.part & QRect({}, image), [&](const QRect& band) {
        cv::Mat1i own;
        overArea(owners, window, band, cv::INTER_NEAREST).convertTo(own, CV_32S);
        own.setTo(-1, overArea(parted.inside, window, band, cv::INTER_LINEAR) <= 0);
        for (const auto& [owner, mask] : masksIn(own, band.topLeft())) {
            runs[owner] += mask.runs;
        }
    });
    runs.erase(-1);
    const Transform back = Pipeline(window.framing).transformOf(window.part).inverted();
    QList<Box> boxes;
    for (const auto& [owner, own] : runs) {
        const auto& [centre, radius, label, score] = parted.objects[owner];
        const double doubt = 2 + radius / 2;
        if (back.map(QRectF(centre.x - doubt, centre.y - doubt, 2 * doubt, 2 * doubt))
                .intersects(window.core)) {
            boxes.emplace_back(boxAround({.runs = own}, label)).score = score;
        }
    }
    return boxes;
}

/// Of two that share pixels, the surer keeps them, and the other goes if they are a third of it.
QList<Box> withoutOverlaps(QList<Box> boxes) {
    std::ranges::stable_sort(boxes, std::greater(), &Box::score);
    BoxIndex index(boxes, BoxIndex::Filed::NoneYet);
    for (int i = 0; i < boxes.size(); ++i) {
        Mask rest = boxes[i].mask;
        for (const int other : index.touching(boxes[i].area)) {
            rest = without(rest, boxes[other].mask);
        }
        boxes[i].mask = 3 * areaOf(rest) > 2 * areaOf(boxes[i].mask) ? rest : Mask();
        boxes[i].area = boundsOf(boxes[i].mask);
        index.file(i);
    }
    boxes.removeIf([](const Box& box) { return box.mask.isEmpty(); });
    return boxes;
}

} // namespace

cv::Mat MaskWindow::render(const Image& image) const {
    const Pipeline pipeline(framing);
    return pipeline.render(pipeline.presize(image, part));
}

WindowGrid windowGridOf(const SegmenterCard& card) {
    const int size = card.framing.size;
    const int patch = backboneNamed(card.backbone).patch;
    const int grain = patch > 0 ? patch : 32;
    const int margin =
        std::min((card.margin + grain - 1) / grain, patch > 0 ? std::max(1, size / grain / 4) : card.margin);
    return {.grain = grain,
            .cell = 1.0 * grain * card.framing.tile / size,
            .margin = margin,
            .core = patch > 0 ? std::max(1, size / grain - 2 * margin) : 24};
}

QList<MaskWindow> maskWindowsIn(QSize image, const SegmenterCard& card) {
    const QRect whole({}, image);
    const Framing& framing = card.framing;
    if (framing.tile == 0) {
        return {{.part = whole, .core = whole, .framing = framing}};
    }
    const auto [grain, cell, margin, core] = windowGridOf(card);
    const QList<Stretch> columns = stretchesAlong(qCeil(image.width() / cell), core, margin);
    const QList<Stretch> rows = stretchesAlong(qCeil(image.height() / cell), core, margin);
    if (columns.size() * rows.size() > objectTileLimit) {
        throw Error(fill(tr("The image would make %1 tiles, over the limit of %2."),
                         columns.size() * rows.size(), objectTileLimit),
                    tr("Cut it up."), Error::Kind::OverLimit);
    }
    const auto areaFrom = [cell](int left, int top, int right, int bottom) {
        return QRect(QPoint(qCeil(left * cell), qCeil(top * cell)),
                     QPoint(qCeil(right * cell) - 1, qCeil(bottom * cell) - 1));
    };
    QList<MaskWindow> windows;
    for (const Stretch& row : rows) {
        for (const Stretch& column : columns) {
            windows.append(
                {.part = areaFrom(column.first, row.first, column.end, row.end),
                 .core = areaFrom(column.coreFirst, row.coreFirst, column.coreEnd, row.coreEnd) & whole,
                 .framing = {.size = grain * (column.end - column.first),
                             .height = grain * (row.end - row.first),
                             .exposure = framing.exposure}});
        }
    }
    return windows;
}

QList<Box> stitchedMasks(QSize image, const SegmenterCard& card, Job& job,
                         const std::function<at::Tensor(const MaskWindow&)>& outputsOf) {
    std::map<int, QList<Run>> classes;
    QList<Box> boxes;
    for (const MaskWindow& window : maskWindowsIn(image, card)) {
        job.yield();
        const at::Tensor outputs = outputsOf(window).cpu().contiguous();
        if (!outputs.isfinite().all().item<bool>()) {
            throw answersAreNoNumbers();
        }
        if (card.hasObjects) {
            boxes += objectsIn(outputs, window, image);
        } else {
            addClasses(classes, outputs[0], window);
        }
    }
    for (auto& [label, runs] : classes) {
        boxes << boxAround(unionOf(std::move(runs)), label);
    }
    return card.hasObjects ? withoutOverlaps(boxes) : boxes;
}

} // namespace pupil
