#include "core/dataset/layouts/pairing.h"
#include "core/imaging/viewing.h"
#include "core/labels/boxes/box_search.h"

#include <opencv2/imgproc.hpp>

namespace pupil {
namespace {

/// A number for each pixel's object, and 0 for the background.
cv::Mat1i objectNumbersIn(const QString& file, MaskKind kind) {
    const std::vector<cv::Mat> planes = ownValues(file, {});
    cv::Mat1i numbers(planes.front().size(), 0);
    for (const cv::Mat& plane : planes) {
        cv::Mat1i own;
        plane.convertTo(own, CV_32S);
        numbers = numbers * 31 + own;
    }
    if (kind == MaskKind::LabelImages) {
        return numbers;
    }
    double highest = 0;
    cv::minMaxLoc(numbers, nullptr, &highest);
    const cv::Mat inside = numbers > highest / 2;
    if (kind == MaskKind::PerObject) {
        inside.convertTo(numbers, CV_32S);
    } else {
        cv::connectedComponents(inside, numbers);
    }
    return numbers;
}

QList<NamedBox> boxesAround(const cv::Mat1i& numbers) {
    std::map<int, QRect> areas;
    for (int y = 0; y < numbers.rows; ++y) {
        for (int x = 0; x < numbers.cols; ++x) {
            if (numbers(y, x) != 0) {
                areas[numbers(y, x)] |= QRect(x, y, 1, 1);
            }
        }
    }
    QList<NamedBox> boxes;
    for (const QRect& area : areas | std::views::values) {
        boxes.append({.name = tr("object"), .area = area});
    }
    return boxes;
}

/// By the mask's id. A mask of one object may have only the folder above its own in common with its image.
QMap<int, int> imagesOfMasks(const Scan& scan, Job& job) {
    const auto homeOf = [&](int id) { return scan.images[id].path.section(u'/', 0, -3); };
    QMultiHash<QString, int> byHome;
    for (int id = 0; id < scan.images.size(); ++id) {
        if (!scan.images[id].isMask && !scan.images[id].missing) {
            byHome.insert(homeOf(id), id);
        }
    }
    QMap<int, int> images;
    for (const FileFamily& family : familiesIn(scan.images, job)) {
        for (const FileFamily::Member& member : family.members) {
            if (!scan.images[member.id].isMask || scan.images[member.id].missing) {
                continue;
            }
            const auto [first, end] = byHome.equal_range(homeOf(member.id));
            const bool isOnlyImage = first != end && std::next(first) == end;
            images[member.id] = isOnlyImage ? *first : member.partner;
        }
    }
    return images;
}

} // namespace

FoundBoxes boxesOfMasks(const Scan& scan, Job& job) {
    const MaskKind kind = scan.annotations.value_or(AnnotationFormats()).masks;
    FoundBoxes found{.areOutlines = true};
    const QMap<int, int> images = kind == MaskKind::Classes ? QMap<int, int>() : imagesOfMasks(scan, job);
    QStringList unfit;
    QSet<int> incomplete;
    for (qsizetype done = 0; const auto& [mask, image] : images.asKeyValueRange()) {
        job.report(tr("Reading the masks"), done++, images.size());
        const ScannedImage& own = scan.images[mask];
        try {
            if (image >= 0 && own.size == scan.images[image].size) {
                Objects& objects = found.entries[image].objects;
                objects.origin = Origin::LabelFile;
                objects.boxes += boxesAround(objectNumbersIn(scan.root + u'/' + own.path, kind));
                continue;
            }
        } catch (const Error& error) {
            found.warnings << error.message();
        }
        unfit << own.path;
        incomplete << image;
    }
    found.entries.removeIf([&](const auto& entry) { return incomplete.contains(entry.key()); });
    if (!unfit.isEmpty()) {
        found.warnings << fill(
            tr("Masks left out because they have no image of their size: %1, such as \"%2\"."), unfit.size(),
            unfit.first());
    }
    return found;
}

} // namespace pupil
